//! Java expressions as trees, and where their lines break.

/// The line length for code that is laid out without regard to the project's own.
pub const WIDTH: usize = 120;
/// The indentation of the statements in a method of the test class.
pub const BODY_INDENT: usize = 8;
const CONTINUATION: usize = 8;

#[derive(Clone, Debug)]
pub enum Expr {
    Text(String),
    /// A string literal, as the spelling of each character, so that no break splits an escape.
    Quoted(Vec<String>),
    /// The lines of a text block, the last with its closing quotes.
    TextBlock(Vec<String>),
    /// `head(a, b)` or `head{a, b}`
    List {
        head: String,
        items: Vec<Expr>,
        brackets: [char; 2],
    },
    /// `target.member`
    Dot(Box<Expr>, Box<Expr>),
    /// A cast or a lambda.
    Prefixed(String, Box<Expr>),
    Suffixed(Box<Expr>, String),
    Parenthesized(Box<Expr>),
    Assign(Box<Expr>, Box<Expr>),
}

impl Expr {
    pub fn statement(&self, indent: usize, limit: usize) -> Vec<String> {
        self.lines(indent, limit, ";")
    }

    pub fn lines(&self, indent: usize, limit: usize, tail: &str) -> Vec<String> {
        let mut page = Page { done: Vec::new(), line: " ".repeat(indent), limit };
        page.print(self, indent, width(tail));
        page.done.push(page.line + tail);
        page.done
    }

    pub fn text(text: impl Into<String>) -> Expr {
        Expr::Text(text.into())
    }

    pub fn call(head: impl Into<String>, items: Vec<Expr>) -> Expr {
        Expr::List { head: head.into(), items, brackets: ['(', ')'] }
    }

    /// `new T[] {a, b}`, given `T[]`.
    pub fn array(ty: &str, items: Vec<Expr>) -> Expr {
        let head = format!("new {ty} ");
        let items = items.into_iter().map(|item| item.without_row_type(&head)).collect();
        Expr::List { head, items, brackets: ['{', '}'] }
    }

    /// `new T[] {a, b}` as `{a, b}`, which is enough where the type has just been named.
    pub fn without_array_type(self) -> Expr {
        match self {
            Expr::List { items, brackets: ['{', '}'], .. } => {
                Expr::List { head: String::new(), items, brackets: ['{', '}'] }
            }
            other => other,
        }
    }

    fn without_row_type(self, outer: &str) -> Expr {
        let is_row = matches!(&self, Expr::List { head, .. } if head.replacen("[] ", "[][] ", 1) == outer);
        if is_row { self.without_array_type() } else { self }
    }

    pub fn dot(self, member: Expr) -> Expr {
        let is_primary = !matches!(self, Expr::Prefixed(..) | Expr::Suffixed(..));
        Expr::Dot(Box::new(if is_primary { self } else { Expr::Parenthesized(Box::new(self)) }), Box::new(member))
    }

    pub fn invoke(self, method: &str, arguments: Vec<Expr>) -> Expr {
        self.dot(Expr::call(method, arguments))
    }

    /// `array[index]`
    pub fn element(self, index: &str) -> Expr {
        let array = if matches!(self, Expr::Prefixed(..)) { Expr::Parenthesized(Box::new(self)) } else { self };
        Expr::Text(format!("{}[{index}]", array.flat()))
    }

    pub fn cast(self, ty: &str) -> Expr {
        // A negative number needs parentheses, since `(Object) -1` would parse as a subtraction.
        let is_negative = matches!(&self, Expr::Text(text) if text.starts_with('-'));
        let operand = if is_negative { Expr::Parenthesized(Box::new(self)) } else { self };
        Expr::Prefixed(format!("({ty}) "), Box::new(operand))
    }

    pub fn assign(self, value: Expr) -> Expr {
        Expr::Assign(Box::new(self), Box::new(value))
    }

    pub fn flat(&self) -> String {
        match self {
            Expr::Text(text) => text.clone(),
            Expr::Quoted(characters) => format!("\"{}\"", characters.concat()),
            Expr::TextBlock(lines) => format!("\"\"\"\n{}", lines.join("\n")),
            Expr::List { head, items, brackets: [open, close] } => format!("{head}{open}{}{close}", joined(items)),
            Expr::Dot(target, member) => format!("{}.{}", target.flat(), member.flat()),
            Expr::Prefixed(prefix, operand) => format!("{prefix}{}", operand.flat()),
            Expr::Suffixed(operand, suffix) => format!("{}{suffix}", operand.flat()),
            Expr::Parenthesized(inner) => format!("({})", inner.flat()),
            Expr::Assign(left, value) => format!("{} = {}", left.flat(), value.flat()),
        }
    }

    /// Splits `a.b().c()` into `a` and the calls that follow it.
    pub fn chain(&self) -> (&Expr, Vec<&Expr>) {
        let (mut base, mut links) = (self, Vec::new());
        while let Expr::Dot(target, member) = base {
            links.insert(0, &**member);
            base = target;
        }
        (base, links)
    }
}

fn joined(items: &[Expr]) -> String {
    items.iter().map(Expr::flat).collect::<Vec<_>>().join(", ")
}

fn width(text: &str) -> usize {
    text.chars().count()
}

struct Page {
    done: Vec<String>,
    line: String,
    limit: usize,
}

impl Page {
    /// Prints an expression that starts on a line with this `indent`, leaving `tail` columns free after it.
    fn print(&mut self, expr: &Expr, indent: usize, tail: usize) {
        let flat = expr.flat();
        if self.fits(&flat, tail) {
            return self.line.push_str(&flat);
        }
        let deeper = indent + CONTINUATION;
        match expr {
            Expr::Text(text) => self.line.push_str(text),
            Expr::Quoted(characters) => self.split_string(characters, deeper, tail),
            Expr::TextBlock(lines) => {
                self.line.push_str("\"\"\"");
                let indent = if self.line.trim_start() == "\"\"\"" { indent } else { deeper };
                for line in lines {
                    self.break_to(if line.is_empty() { 0 } else { indent });
                    self.line.push_str(line);
                }
            }
            Expr::List { head, items, brackets: [open, close] } => {
                self.line.push_str(&format!("{head}{open}"));
                self.items(items, deeper, tail + 1);
                self.line.push(*close);
            }
            Expr::Dot(..) => self.chain(expr, indent, tail),
            Expr::Prefixed(prefix, operand) => {
                self.line.push_str(prefix);
                let is_cast = prefix.ends_with(") ");
                if is_cast { self.operand(operand, indent, tail) } else { self.print(operand, indent, tail) }
            }
            Expr::Suffixed(operand, suffix) => {
                self.operand(operand, indent, tail + width(suffix));
                self.line.push_str(suffix);
            }
            Expr::Parenthesized(inner) => self.parenthesized(inner, indent, tail),
            Expr::Assign(left, value) => {
                self.line.push_str(&format!("{} =", left.flat()));
                let fits_below = deeper + width(&value.flat()) + tail <= self.limit && !value.flat().contains('\n');
                if (fits_below && value.chain().1.len() < 3) || width(&self.line) > self.limit * 2 / 3 {
                    self.break_to(deeper);
                    self.print(value, deeper, tail);
                } else {
                    self.line.push(' ');
                    self.print(value, indent, tail);
                }
            }
        }
    }

    fn items(&mut self, items: &[Expr], indent: usize, tail: usize) {
        let fill = (indent + width(&joined(items)) + tail <= self.limit && !joined(items).contains('\n'))
            || (items.len() > 6 && items.iter().all(|item| width(&item.flat()) <= 20));
        for (position, item) in items.iter().enumerate() {
            let is_last = position + 1 == items.len();
            let tail = if is_last { tail } else { 1 };
            if position > 0 && fill && self.fits(&item.flat(), tail + 1) {
                self.line.push(' ');
            } else {
                self.break_to(indent);
            }
            self.print(item, indent, tail);
            if !is_last {
                self.line.push(',');
            }
        }
    }

    fn chain(&mut self, expr: &Expr, indent: usize, tail: usize) {
        let (base, links) = expr.chain();
        let lines_before = self.done.len();
        self.operand(base, indent, 0);
        for (position, link) in links.iter().enumerate() {
            let opening = match link {
                Expr::List { head, .. } => format!(".{head}()"),
                other => format!(".{}", other.flat()),
            };
            let stays = links.len() == 1 && self.done.len() == lines_before && self.fits(&opening, tail);
            let indent = if stays { indent } else { indent + CONTINUATION };
            if !stays {
                self.break_to(indent);
            }
            self.line.push('.');
            self.print(link, indent, if position + 1 == links.len() { tail } else { 0 });
        }
    }

    /// Prints a receiver or an operand. A string that has to be split becomes a sum, and so needs parentheses there.
    fn operand(&mut self, expr: &Expr, indent: usize, tail: usize) {
        if matches!(expr, Expr::Quoted(_)) && !self.fits(&expr.flat(), tail) {
            self.parenthesized(expr, indent, tail);
        } else {
            self.print(expr, indent, tail);
        }
    }

    fn parenthesized(&mut self, inner: &Expr, indent: usize, tail: usize) {
        self.line.push('(');
        self.print(inner, indent, tail + 1);
        self.line.push(')');
    }

    fn split_string(&mut self, characters: &[String], indent: usize, tail: usize) {
        let mut rest = characters;
        loop {
            let mut room = self.limit.saturating_sub(width(&self.line) + 2 + tail).max(16);
            let fitting = rest.iter().map_while(|next| room.checked_sub(width(next)).map(|left| room = left)).count();
            let after = |wanted: &str| rest[..fitting].iter().rposition(|one| one == wanted).map(|at| at + 1);
            let end = match fitting == rest.len() {
                true => fitting,
                false => after("\\n").or_else(|| after(" ").filter(|&at| at > fitting / 2)).unwrap_or(fitting),
            };
            self.line.push_str(&format!("\"{}\"", rest[..end].concat()));
            rest = &rest[end..];
            if rest.is_empty() {
                return;
            }
            self.break_to(indent);
            self.line.push_str("+ ");
        }
    }

    fn fits(&self, text: &str, tail: usize) -> bool {
        width(&self.line) + width(text) + tail <= self.limit && !text.contains('\n')
    }

    fn break_to(&mut self, indent: usize) {
        self.done.push(std::mem::replace(&mut self.line, " ".repeat(indent)));
    }
}

/// Lays out `head(a, b) tail`, for a declaration or the start of an anonymous class.
pub fn signature(indent: usize, head: &str, parameters: &[String], tail: &str) -> Vec<String> {
    Expr::call(head, parameters.iter().map(Expr::text).collect()).lines(indent, WIDTH, tail)
}
