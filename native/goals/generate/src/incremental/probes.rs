//! How many probes of each class the existing tests hit, from JaCoCo's execution data.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use mockless_model::ClassName;
use mockless_project::EngineError;

const HEADER: u8 = 0x01;
const SESSION: u8 = 0x10;
const CLASS: u8 = 0x11;

/// For each class, its number of probes and a bit for each.
#[derive(Default)]
pub(super) struct Probes(BTreeMap<ClassName, (usize, Vec<u8>)>);

impl Probes {
    /// A file that is not JaCoCo's counts as far as it reads. The worker is the one to reject it.
    pub fn read(exec: Option<&Path>) -> Result<Probes, EngineError> {
        let bytes = exec.map(|path| fs::read(path).map_err(EngineError::io("read", path))).transpose()?;
        let (mut probes, mut rest) = (Probes::default(), bytes.as_deref().unwrap_or_default());
        while probes.read_block(&mut rest).is_some() {}
        Ok(probes)
    }

    /// Those that were hit, and all. A class that no test loaded has none.
    pub fn of(&self, classes: &[ClassName]) -> (usize, usize) {
        let known = || classes.iter().filter_map(|class| self.0.get(class));
        let hit = known().flat_map(|(_, bits)| bits).map(|byte| byte.count_ones() as usize);
        (hit.sum(), known().map(|(count, _)| count).sum())
    }

    fn read_block(&mut self, rest: &mut &[u8]) -> Option<()> {
        match *rest.split_off_first()? {
            HEADER => rest.split_off(..4).map(drop),
            SESSION => text(rest).and_then(|_| rest.split_off(..16)).map(drop),
            CLASS => {
                rest.split_off(..8)?;
                let (name, count) = (ClassName::new(&text(rest)?), number(rest)?);
                let bits = rest.split_off(..count.div_ceil(8))?;
                let (_, known) = self.0.entry(name).or_insert_with(|| (count, vec![0; bits.len()]));
                known.iter_mut().zip(bits).for_each(|(known, hit)| *known |= hit);
                Some(())
            }
            _ => None,
        }
    }
}

fn text(rest: &mut &[u8]) -> Option<String> {
    let length = u16::from_be_bytes(rest.split_off(..2)?.try_into().ok()?);
    Some(String::from_utf8_lossy(rest.split_off(..length.into())?).into_owned())
}

/// Seven bits a byte, the lowest first.
fn number(rest: &mut &[u8]) -> Option<usize> {
    let length = rest.iter().take(4).position(|byte| byte & 0x80 == 0)? + 1;
    Some(rest.split_off(..length)?.iter().rev().fold(0, |number, byte| number << 7 | usize::from(byte & 0x7f)))
}
