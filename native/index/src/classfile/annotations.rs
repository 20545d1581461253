//! The annotations on a declaration or a parameter, with their values.

use mockless_model::{Annotation, AnnotationValue, Literal, Type};

use super::{Attributes, ClassFile, Cursor, Malformed, Result, signature};

/// Values that are nested more deeply than this are skipped.
const MOST_NESTING: usize = 8;
const BROKEN: Malformed = Malformed("it holds a broken annotation");

impl<'a> ClassFile<'a> {
    /// The annotations in a table of attributes. A broken list is skipped, since the JVM would still load the class.
    pub(super) fn annotations(&self, table: Attributes<'a>) -> Vec<Annotation> {
        let read = |name| self.attribute(table, name)?.list(|input| self.annotation(input, 0)).ok();
        ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"].into_iter().filter_map(read).flatten().collect()
    }

    /// The annotations of each of a method's `count` parameters, as far as a program can see them when it runs.
    pub(super) fn param_annotations(&self, table: Attributes<'a>, count: usize) -> Vec<Vec<Annotation>> {
        let read = |mut input: Cursor<'a>| -> Result<Vec<Vec<Annotation>>> {
            (0..input.u8()?).map(|_| input.list(|input| self.annotation(input, 0))).collect()
        };
        let listed = self.attribute(table, "RuntimeVisibleParameterAnnotations").and_then(|input| read(input).ok());
        let listed = listed.filter(|listed| listed.len() <= count).unwrap_or_default();
        // The list leaves out the parameters that the compiler puts in front, such as an outer instance.
        std::iter::repeat_n(Vec::new(), count - listed.len()).chain(listed).collect()
    }

    fn annotation(&self, input: &mut Cursor<'_>, depth: usize) -> Result<Annotation> {
        let name = signature::field(&self.pool.text(input.u16()?)?)?.class_name().cloned().ok_or(BROKEN)?;
        // Kotlin's metadata is long, and is of no use here.
        if depth >= MOST_NESTING || name.is("kotlin/Metadata") {
            skip_values(input, true)?;
            return Ok(Annotation { name, values: Vec::new() });
        }
        let values = input.list(|input| Ok((self.pool.text(input.u16()?)?.into(), self.value(input, depth)?)))?;
        Ok(Annotation { name, values })
    }

    fn value(&self, input: &mut Cursor<'_>, depth: usize) -> Result<AnnotationValue> {
        let literal = match input.u8()? {
            b'@' => return self.annotation(input, depth + 1).map(AnnotationValue::Annotation),
            b'[' if depth >= MOST_NESTING => {
                return skip_values(input, false).map(|()| AnnotationValue::List(Vec::new()));
            }
            b'[' => return input.list(|input| self.value(input, depth + 1)).map(AnnotationValue::List),
            b'e' => {
                let _type = input.u16()?;
                return Ok(AnnotationValue::Constant(self.pool.text(input.u16()?)?.into()));
            }
            b's' => Literal::string(&self.pool.text(input.u16()?)?),
            b'c' => match &*self.pool.text(input.u16()?)? {
                "V" => Literal::Class(Type::Void),
                descriptor => Literal::Class(signature::field(descriptor)?),
            },
            tag => match (tag, self.pool.literal(input.u16()?)?.ok_or(BROKEN)?) {
                (b'Z', Literal::Int(value)) => Literal::Boolean(value != 0),
                (b'C', Literal::Int(value)) => Literal::Char(value as u16),
                (_, number) => number,
            },
        };
        Ok(AnnotationValue::Literal(literal))
    }
}

/// Skips a list of values. They can nest without limit, so this keeps its own stack and does not recurse.
fn skip_values(input: &mut Cursor<'_>, named: bool) -> Result<()> {
    struct Open {
        left: u16,
        named: bool,
    }
    let mut open = vec![Open { left: input.u16()?, named }];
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
