//! Writes a table's rows: in an annotation if the framework can convert them, and otherwise in a method.

use mockless_model::{Literal, Type};

use super::{PARAMETERIZED, Table};
use crate::layout::Expr;
use crate::scope::Scope;
use crate::structure::pattern::HoleValue;
use crate::{Framework, junit, literal};

const PROVIDERS: &str = "org/junit/jupiter/params/provider";
const LONGEST_CSV_ROW: usize = 70;

impl Table {
    pub fn parameters(&self, scope: &mut Scope) -> Vec<String> {
        self.columns.iter().map(|(ty, name)| format!("{} {name}", scope.ty(ty))).collect()
    }

    /// Returns the unindented lines of the test's annotations, and the method `provider` if the rows need one.
    pub fn source(&self, scope: &mut Scope, provider: &str) -> (Vec<String>, Option<String>) {
        if scope.style.framework == Framework::TestNg {
            let test = format!("{}(dataProvider = \"{provider}\")", junit::test_annotation(scope));
            let object = scope.ty(&Type::object());
            let annotation = scope.named("org/testng/annotations/DataProvider");
            let head = format!("@{annotation}\n    public static {object}[][] {provider}() {{");
            let rows =
                self.written(scope, |cells| Expr::List { head: String::new(), items: cells, brackets: ['{', '}'] });
            return (vec![test], Some(method(scope, &head, &format!("new {object}[][] {{"), &rows, "}")));
        }
        let mut test = format!("@{}", scope.named(PARAMETERIZED));
        if let Some(annotation) = self.in_annotation(scope) {
            return ([vec![test], annotation].concat(), None);
        }
        // Name rows by their index. JUnit's default shows their values, which an XML report may be unable to hold.
        test += "(name = \"{displayName} [{index}]\")";
        let source = format!("@{}(\"{provider}\")", scope.named(&format!("{PROVIDERS}/MethodSource")));
        let (stream, arguments) =
            (scope.named("java/util/stream/Stream"), scope.named(&format!("{PROVIDERS}/Arguments")));
        let rows = self.written(scope, |cells| Expr::call(format!("{arguments}.of"), cells));
        let head = format!("private static {stream}<{arguments}> {provider}() {{");
        (vec![test, source], Some(method(scope, &head, &format!("{stream}.of("), &rows, ")")))
    }

    fn in_annotation(&self, scope: &mut Scope) -> Option<Vec<String>> {
        let cell = |(value, (ty, _)): (&HoleValue, &(Type, String))| csv(scope, value, ty);
        let row = |row: &Vec<HoleValue>| {
            Some(row.iter().zip(&self.columns).map(cell).collect::<Option<Vec<_>>>()?.join(", "))
        };
        let rows: Vec<String> = self.rows.iter().map(row).collect::<Option<_>>()?;
        if rows.iter().any(|row| row.len() > LONGEST_CSV_ROW) {
            return None;
        }
        let kind = match &self.columns[..] {
            [(ty, _)] if *ty == Type::string() => Some("strings"),
            [(ty, _)] if *ty == Type::INT => Some("ints"),
            _ => None,
        };
        let (head, items): (String, Vec<String>) = match kind {
            Some(kind) => {
                let values = self.written(scope, |mut cells| cells.remove(0)).iter().map(Expr::flat).collect();
                (format!("@{}({kind} = {{", scope.named(&format!("{PROVIDERS}/ValueSource"))), values)
            }
            None => {
                let quoted = rows.iter().map(|row| literal::quoted(scope, row)).collect();
                (format!("@{}({{", scope.named(&format!("{PROVIDERS}/CsvSource"))), quoted)
            }
        };
        let one_line = format!("{head}{}}})", items.join(", "));
        if 4 + one_line.len() <= scope.width() && (kind.is_some() || items.len() < 5) {
            return Some(vec![one_line]);
        }
        let body = format!("    {}", items.join(",\n    "));
        Some([head.as_str()].into_iter().chain(body.lines()).chain(["})"]).map(str::to_owned).collect())
    }

    fn written(&self, scope: &mut Scope, row: impl Fn(Vec<Expr>) -> Expr) -> Vec<Expr> {
        let mut cell = |value: &HoleValue| match value {
            HoleValue::Literal(value) => literal::write(scope, value),
            HoleValue::Constant(field) => {
                let declared = scope.index.class(&field.owner);
                if declared.is_some_and(|class| class.fields.iter().any(|it| it.name == field.name && it.deprecated)) {
                    scope.warn_deprecated();
                }
                Expr::Text(format!("{}.{}", scope.class(&field.owner), field.name))
            }
            HoleValue::Input(_) => unreachable!("a row holds all of its test's statements"),
        };
        self.rows.iter().map(|values| row(values.iter().map(&mut cell).collect())).collect()
    }
}

fn method(scope: &mut Scope, head: &str, opening: &str, rows: &[Expr], closing: &str) -> String {
    let mut lines: Vec<String> =
        scope.take_suppression().into_iter().chain([head.to_owned()]).map(|it| format!("    {it}")).collect();
    lines.push(format!("        return {opening}"));
    for (position, row) in rows.iter().enumerate() {
        let tail = if position + 1 == rows.len() { format!("{closing};") } else { ",".to_owned() };
        lines.extend(row.lines(16, scope.width(), &tail));
    }
    lines.join("\n") + "\n    }\n"
}

/// Writes a cell of `@CsvSource`. Returns `None` for a value that JUnit would not convert back exactly, or that reads
/// better by its name.
fn csv(scope: &Scope, value: &HoleValue, ty: &Type) -> Option<String> {
    let text = match value {
        HoleValue::Constant(field) if ty.class_name() == Some(&field.owner) => {
            let class = scope.index.class(&field.owner)?;
            let is_enum = class.fields.iter().any(|it| it.name == field.name && it.flags.is_enum());
            return is_enum.then(|| field.name.to_string());
        }
        HoleValue::Literal(value) if literal::named_constant(value).is_none() => match value {
            Literal::String(text) => String::from_utf16(text.units()).ok()?,
            Literal::Char(unit) => char::from_u32((*unit).into())?.to_string(),
            Literal::Boolean(value) => return Some(value.to_string()),
            Literal::Float(value) => return Some(format!("{value:?}")),
            Literal::Double(value) => return Some(format!("{value:?}")),
            whole => return Some(whole.bits()?.1.to_string()),
        },
        _ => return None,
    };
    let is_printable = text.chars().all(|next| next.is_ascii_graphic() || next.is_alphanumeric() || next == ' ');
    if !is_printable || text.contains('\'') || text.len() > 40 {
        return None;
    }
    let is_bare = !text.is_empty() && text.trim() == text && !text.contains([',', '#', '"']);
    Some(if is_bare { text } else { format!("'{text}'") })
}
