//! A fake that no longer fits its interface is written anew, or goes with it. One that was edited is a person's.

use mockless_emit::{Places, Style, render_fakes};
use mockless_model::ClassName;

use super::bench::Bench;
use super::record::{Action, FileRecord, Remark};
use super::sources::{Sources, TestSource};
use crate::EngineError;

/// For a fake that does not compile. Gives its new bytes, if it is to have any.
pub(super) fn renew(
    bench: &Bench,
    sources: &mut Sources,
    at: usize,
    style: &Style,
    record: &mut FileRecord,
) -> Result<Option<Vec<u8>>, EngineError> {
    let remark = |text: &str| vec![Remark { member: None, text: text.to_owned() }];
    let fake = &sources.all[at];
    if let Some(text) = written_anew(bench, fake, &sources.needs_of(at), style) {
        let unit = bench.compile(&fake.class, &text)?;
        if let Some(bytes) = bench.encode(fake, &text)?.filter(|_| unit.errors.is_empty()) {
            sources.keep_classes(&unit.classes)?;
            (record.action, record.compiles) = (Action::Write, true);
            record.repaired = remark("The fake was written anew, for its interface as it is now.");
            return Ok(Some(bytes));
        }
    }
    match sources.hand_written_user_of(at) {
        Some(user) => {
            record.leave(format!("no new fake can be written, and {} names it. Mend it by hand", user.local()))
        }
        None => {
            sources.forget(at);
            record.action = Action::Delete;
            record.removed = remark("Its interface is gone, or can no longer have a fake.");
        }
    }
    Ok(None)
}

fn written_anew(bench: &Bench, fake: &TestSource, needs: &[&TestSource], style: &Style) -> Option<String> {
    let index = &bench.module.index;
    let named = fake.text.split_once("{@link ")?.1.split('}').next()?.rsplit('.').next()?;
    let package = fake.class.package();
    let places = Places { package, shared_package: needs.first().map_or(package, |base| base.class.package()) };
    let of =
        |interface: &ClassName| render_fakes(index, style, interface, places).pop().filter(|it| it.class == fake.class);
    let new = index.named(named).iter().find_map(of)?.source;
    // The licence and the line ends stay the file's own.
    let header = |text: &str| {
        mockless_analysis::syntax::tokens(text).next().map_or(0, |(at, _)| at) * usize::from(!package.is_empty())
    };
    let body = mockless_emit::LineEnding::of(&fake.text).apply(&new[header(&new)..].replace("\r\n", "\n"));
    Some([&fake.text[..header(&fake.text)], &body].concat())
}
