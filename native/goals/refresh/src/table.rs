//! The rows of a parameterised test, in an annotation or in the method that gives them.

use std::collections::BTreeMap;

use mockless_emit::Restater;
use mockless_java::Edit;
use mockless_java::syntax::{Kind, Node};
use mockless_model::{Expected, Literal};

pub(super) struct Table<'t> {
    pub rows: Vec<Node<'t>>,
    /// The name of the member in which the rows stand.
    pub holder: &'t str,
    is_csv: bool,
}

impl<'t> Table<'t> {
    pub fn of(test: Node<'t>) -> Option<Table<'t>> {
        let (name, annotation) =
            test.annotations().find(|(name, it)| name.ends_with("Source") || it.text().contains("dataProvider"))?;
        let mut strings = annotation.subtree().filter(|it| it.is(Kind::Str));
        let (rows, holder): (Vec<Node>, Node) = match name {
            "CsvSource" => (strings.collect(), test),
            "ValueSource" => {
                (annotation.subtree().find(|it| it.is(Kind::Pair))?.children().last()?.children().collect(), test)
            }
            _ => {
                let wanted = strings.next()?.text().trim_matches('"');
                let provider = test.parent()?.children().find(|it| it.is(Kind::Method) && it.name() == wanted)?;
                let given = provider.subtree().find(|it| it.is(Kind::Return))?.first()?;
                (items_of(given.child_of(Kind::ArrayInit).unwrap_or(given)), provider)
            }
        };
        (!rows.is_empty()).then(|| Table { rows, holder: holder.name(), is_csv: name == "CsvSource" })
    }

    pub fn cell(&self, row: usize, column: usize) -> Option<String> {
        match self.is_csv {
            true => csv_cells(self.rows[row])?.get(column).cloned(),
            false => Some(items_of(self.rows[row]).get(column)?.text().to_owned()),
        }
    }

    /// The row's source with another value in one cell.
    pub fn with_cell(&self, row: usize, column: usize, value: &Expected, restater: &mut Restater) -> Option<String> {
        let row = self.rows[row];
        if self.is_csv {
            let mut cells = csv_cells(row)?;
            *cells.get_mut(column)? = csv(value)?;
            return restater.expression(&Expected::Equals(Literal::string(&cells.join(", "))));
        }
        let (cell, start) = (items_of(row).get(column)?.range(), row.range().start);
        let mut text = row.text().to_owned();
        text.replace_range(cell.start - start..cell.end - start, &restater.expression(value)?);
        Some(text)
    }

    /// Replaces each changed row by its new text, or removes it if it has none. Returns `None` if no row would be left.
    pub fn edit(&self, changed: &BTreeMap<usize, Option<String>>) -> Option<Edit> {
        let text = |at: usize| changed.get(&at).cloned().unwrap_or_else(|| Some(self.rows[at].text().to_owned()));
        let kept: Vec<String> = (0..self.rows.len()).filter_map(text).collect();
        let (first, last) = (self.rows[0], self.rows[self.rows.len() - 1]);
        let between =
            self.rows.get(1).map_or("", |second| &first.tree().text()[first.range().end..second.range().start]);
        (!kept.is_empty()).then(|| (first.range().start..last.range().end, kept.join(between)))
    }
}

fn items_of(list: Node<'_>) -> Vec<Node<'_>> {
    if list.is(Kind::ArrayInit) { list.children().collect() } else { list.arguments().collect() }
}

/// Splits a row of `@CsvSource` into its cells as they are written, quotes included.
fn csv_cells(row: Node) -> Option<Vec<String>> {
    let Literal::String(text) = row.literal()? else { return None };
    let mut is_quoted = false;
    let ends_a_cell = |next: char| {
        is_quoted ^= next == '\'';
        next == ',' && !is_quoted
    };
    Some(text.to_string().split(ends_a_cell).map(|cell| cell.trim().to_owned()).collect())
}

/// Writes a value as a cell of `@CsvSource`. Returns `None` if JUnit would not convert it back exactly.
fn csv(expected: &Expected) -> Option<String> {
    let text = match expected {
        Expected::EnumConstant(_, name) => name.to_string(),
        Expected::Equals(value) => match value {
            Literal::String(text) => String::from_utf16(text.units()).ok()?,
            Literal::Char(unit) => char::from_u32((*unit).into())?.to_string(),
            Literal::Boolean(value) => value.to_string(),
            Literal::Float(value) if value.is_finite() => format!("{value:?}"),
            Literal::Double(value) if value.is_finite() => format!("{value:?}"),
            Literal::Byte(_) | Literal::Short(_) | Literal::Int(_) | Literal::Long(_) => value.bits()?.1.to_string(),
            _ => return None,
        },
        _ => return None,
    };
    let is_bare = !text.is_empty() && text.trim() == text && !text.contains([',', '#', '"', '\'']);
    if text.contains(char::is_control) {
        return None;
    }
    Some(if is_bare { text } else { format!("'{}'", text.replace('\'', "''")) })
}
