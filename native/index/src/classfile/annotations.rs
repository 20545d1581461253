//! The types of the annotations on a declaration. Their values are skipped.

use mockless_model::ClassName;

use super::{Attributes, ClassFile, Cursor, Result, signature};

impl<'a> ClassFile<'a> {
    /// The annotation types in a table of attributes. A broken list is skipped, since the JVM would still load the
    /// class.
    pub(super) fn annotations(&self, table: Attributes<'a>) -> Vec<ClassName> {
        let read = |name| self.attribute(table, name)?.list(|input| self.annotation(input)).ok();
        let lists = ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"].into_iter().filter_map(read);
        lists.flatten().flatten().collect()
    }

    fn annotation(&self, input: &mut Cursor<'_>) -> Result<Option<ClassName>> {
        let ty = signature::field(&self.pool.text(input.u16()?)?)?;
        skip_elements(input)?;
        Ok(ty.class_name().cloned())
    }
}

/// Skips an annotation's values. They can nest without limit, so this keeps its own stack and does not recurse.
fn skip_elements(input: &mut Cursor<'_>) -> Result<()> {
    struct Open {
        left: u16,
        named: bool,
    }
    let mut open = vec![Open { left: input.u16()?, named: true }];
    while let Some(list) = open.last_mut() {
        if list.left == 0 {
            open.pop();
            continue;
        }
        list.left -= 1;
        if list.named {
            input.u16()?;
        }
        match input.u8()? {
            b'[' => open.push(Open { left: input.u16()?, named: false }),
            b'@' => {
                let _type = input.u16()?;
                open.push(Open { left: input.u16()?, named: true });
            }
            b'e' => _ = input.take(4)?,
            _ => _ = input.take(2)?,
        }
    }
    Ok(())
}
