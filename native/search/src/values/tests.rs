use std::sync::Arc;

use mockless_model::{Arg, Op, OpKind, Program, Type};
use regex::Regex;

use super::*;
use crate::edit;
use crate::executor::Operands;

const EDGES: [i64; 9] = [0, 1, -1, 97, 255, 0xffff, i32::MIN as i64, i64::MAX, i64::MIN];
const REALS: [f64; 9] = [0.0, -0.0, 0.1, 99.999_99, 3.402_8e38, 5e-324, f64::MAX, f64::NEG_INFINITY, f64::NAN];

#[test]
fn a_parameter_for_a_charset_mostly_gets_one_that_exists() {
    let existing = ["UTF-8", "ISO-8859-1", "US-ASCII", "UTF-16"].map(Literal::string);
    let count = |name| {
        let invent = |seed| Dictionary::default().invent(&mut Chance::new(seed), Shape::String, Some(name));
        (0..1_000).filter(|&seed| existing.contains(&invent(seed))).count()
    };
    assert!((800..950).contains(&count("fileEncoding")));
    assert!(count("title") < 50);
}

#[test]
fn a_number_is_offered_its_round_neighbour() {
    assert!(rounder(&Literal::Int(48_611)).contains(&Literal::Int(40_000)));
    assert!(rounder(&Literal::Double(1_234.567_8)).contains(&Literal::Double(1200.0)));
}

#[test]
fn a_patch_writes_the_other_side_of_a_comparison() {
    check_patch(Literal::Int(3), Operands::Integers(3, 48_611), Literal::Int(48_611));
    check_patch(Literal::Long(3), Operands::Integers(1 << 40, 3), Literal::Long(1 << 40));
    check_patch(Literal::Double(1.0), Operands::Reals(1.0, 2.75), Literal::Double(2.75));
    check_patch(Literal::string("k=abc;"), Operands::Texts("ABC".into(), "on".into()), Literal::string("k=on;"));
}

#[test]
fn a_patch_shifts_a_number_from_which_the_operand_was_computed() {
    check_patch(Literal::Int(3), Operands::Integers(20, 1000), Literal::Int(983));
    check_patch(Literal::Double(2.0), Operands::Reals(8.0, 100.0), Literal::Double(25.0));
}

#[test]
fn a_patch_finds_a_number_in_a_text_as_a_character_a_length_or_digits() {
    check_patch(Literal::string("abc"), Operands::Integers('b' as i64, '<' as i64), Literal::string("a<c"));
    check_patch(Literal::string("abc"), Operands::Integers(3, 5), Literal::string("abccc"));
    check_patch(Literal::string("port 80"), Operands::Integers(80, 8443), Literal::string("port 8443"));
}

#[test]
fn a_patch_finds_a_number_in_bytes_of_either_order() {
    let bytes = |bytes: [u8; 3]| Literal::Bytes(bytes.into());
    check_patch(bytes([9, 1, 2]), Operands::Integers(0x0102, 0xcafe), bytes([9, 0xca, 0xfe]));
    check_patch(bytes([9, 1, 2]), Operands::Integers(0x0201, 0xcafe), bytes([9, 0xfe, 0xca]));
}

#[test]
fn a_patch_adds_a_missing_part_or_meets_a_pattern() {
    let text = Literal::string;
    check_patch(text("a"), Operands::Part { whole: "a".into(), part: ".xsd".into() }, text("a.xsd"));
    check_patch(text("a"), Operands::Pattern { input: "a".into(), regex: "x{3}".to_owned() }, text("xxx"));
}

#[test]
fn a_patch_keeps_the_type_of_every_literal_whatever_was_compared() {
    for seed in 0..10_000 {
        let mut chance = Chance::new(seed);
        let before = program_of((0..chance.below(4)).map(|_| any_literal(&mut chance)).collect());
        let mut after = before.clone();

        let patched = patch(&mut after, &any_operands(&mut chance), &mut chance);

        let types = |program| edit::literals(program).map(|(_, literal)| literal.ty()).collect::<Vec<_>>();
        assert_eq!(types(&after), types(&before), "seed {seed}");
        assert!(patched || after == before, "seed {seed}");
    }
}

#[test]
fn a_sample_matches_its_pattern() {
    let regexes = [
        r"[A-Z]{2}-\d{4}",
        r"^[\w.+-]+@\w+(\.[a-z]{2,})+$",
        r"(?i)(true|false|yes)",
        r"[-+]?\d*\.\d+([eE][-+]?\d+)?",
        r"[^a-z0-9\s]+\s\S\W\D",
        r"(?<year>\d{4})/(?:0[1-9]|1[0-2])",
        r"[a-z&&[^aeiou]].*?[\u0391-\u03a9]",
        r"[0-9a-f]{64}",
        "",
    ];
    for regex in regexes {
        let whole = Regex::new(&format!("^(?:{regex})$")).unwrap();
        for seed in 0..30 {
            let sample = patterns::sample(regex, &mut Chance::new(seed)).unwrap();
            assert!(whole.is_match(&sample), "{sample:?} does not match {regex}");
        }
    }
}

#[test]
fn posix_classes_and_atomic_groups_are_read_as_java_reads_them() {
    let whole = Regex::new("^[a-zA-Z][0-9][a-zA-Z0-9]ab$").unwrap();
    for seed in 0..30 {
        let sample = patterns::sample(r"\p{Alpha}\p{Digit}\p{Alnum}(?>ab)", &mut Chance::new(seed)).unwrap();
        assert!(whole.is_match(&sample), "{sample:?}");
    }
}

#[test]
fn a_broken_pattern_has_no_sample_and_a_huge_one_a_bounded_one() {
    let sample = |regex| patterns::sample(regex, &mut Chance::new(1));

    assert_eq!(sample("(a"), None);
    assert!(sample("(((a{999}){999}){999}){999}").unwrap().len() < 2 * LONGEST_TEXT);
}

/// A patch is a guess, so it need only be right for some seeds.
#[track_caller]
fn check_patch(literal: Literal, operands: Operands, wanted: Literal) {
    let (before, wanted) = (program_of(vec![literal]), program_of(vec![wanted]));
    let hits = (0..300).filter(|seed| {
        let mut program = before.clone();
        patch(&mut program, &operands, &mut Chance::new(*seed)) && program == wanted
    });
    assert!(hits.count() >= 3, "{operands:?} hardly ever gives {:?}", wanted.statements[0].args);
}

fn program_of(literals: Vec<Literal>) -> Program {
    let op = Op { id: 0, kind: OpKind::ListOf, params: Vec::new(), returns: Type::object(), type_args: Vec::new() };
    let mut program = Program::default();
    program.push(&Arc::new(op), literals.into_iter().map(Arg::Literal).collect());
    program
}

fn any_literal(chance: &mut Chance) -> Literal {
    let (integer, real, text) = (any_integer(chance), any_real(chance), any_text(chance));
    match chance.below(12) {
        0 => Literal::Null,
        1 => Literal::Boolean(integer > 0),
        2 => Literal::Byte(integer as i8),
        3 => Literal::Char(integer as u16),
        4 => Literal::Short(integer as i16),
        5 => Literal::Int(integer as i32),
        6 => Literal::Long(integer),
        7 => Literal::Float(real as f32),
        8 => Literal::Double(real),
        9 => Literal::Bytes(text.units().iter().map(|&unit| unit as u8).collect()),
        10 => Literal::Chars(text),
        _ => Literal::String(text),
    }
}

fn any_operands(chance: &mut Chance) -> Operands {
    match chance.below(6) {
        0 | 1 => Operands::Integers(any_integer(chance), any_integer(chance)),
        2 => Operands::Reals(any_real(chance), any_real(chance)),
        3 => Operands::Texts(any_text(chance), any_text(chance)),
        4 => Operands::Part { whole: any_text(chance), part: any_text(chance) },
        _ => Operands::Pattern { input: any_text(chance), regex: any_text(chance).to_string() },
    }
}

fn any_integer(chance: &mut Chance) -> i64 {
    if chance.odds(0.5) { chance.of(EDGES) } else { chance.between(i64::MIN, i64::MAX) >> chance.below(64) }
}

fn any_real(chance: &mut Chance) -> f64 {
    match chance.below(3) {
        0 => chance.of(REALS),
        1 => chance.between(-100_000, 100_000) as f64 / 1000.0,
        _ => f64::from_bits(chance.between(i64::MIN, i64::MAX) as u64),
    }
}

fn any_text(chance: &mut Chance) -> Text {
    let length = chance.of([0, 1, 1, 2, 3, 20]);
    (0..length).map(|_| chance.of([0, 0x20, 0x28, 0x31, 0x41, 0x61, 0xe9, 0x20ac, 0xd800])).collect::<Vec<u16>>().into()
}

#[test]
fn texts_that_people_write_have_few_flaws_and_debris_has_many() {
    let natural = [
        "Ada Lovelace",
        "grace@example.org",
        r#"{"shop":{"open":true,"hours":[9,17]}}"#,
        "<div><p>Good <i>morning</i></p></div>",
        "2.4.0-beta.3",
        "/orders/12/items",
        "width * (3 + 4)",
    ];
    for text in natural {
        assert!(flaws(text).total < 10, "{text}: {:?}", flaws(text));
    }
    for text in [r#"{"":[{"suffix":{"":""}}]}"#, "x#~q\u{1}]\u{ffff}", "<a<b \"=&;zzq</", r#"{"a":[1}]"b"{"#] {
        assert!(flaws(text).excused() > 15, "{text}: {:?}", flaws(text));
    }
}

#[test]
fn one_thing_wrong_costs_little() {
    for text in ["", r#"{"name":"Ada""#, "1.2.", "Hello\0"] {
        assert!(flaws(text).total > 0 && flaws(text).excused() < 10, "{text}: {:?}", flaws(text));
    }
}

#[test]
fn the_projects_own_texts_teach_its_format() {
    let mut dictionary = Dictionary::default();
    let text = Literal::string("@@door::open=>light");
    let before = dictionary.flaws(&text).total;

    dictionary.language.learn(&utf16("@@window::close=>dark"));

    assert_eq!((before > 10, dictionary.flaws(&text).total), (true, 0));
}

#[test]
fn a_mark_inside_a_word_is_a_flaw() {
    let mut dictionary = Dictionary::default();
    dictionary.language.learn(&utf16("north=>south;east"));

    let [broken, whole] = ["north=>so;th", "north=>south;th"].map(|it| dictionary.flaws(&Literal::string(it)).total);

    assert!(broken > whole, "{broken} is not above {whole}");
}

#[test]
fn a_text_is_mended_by_closing_filling_and_pruning() {
    let check = |text: &str, wanted: &str| {
        assert!(Dictionary::default().mended(&utf16(text)).contains(&utf16(wanted)), "{text} never gives {wanted}");
    };
    check(r#"{"size":[5"#, r#"{"size":[5]}"#);
    check(r#"{"":1}"#, r#"{"name":1}"#);
    check("<zq>Hello</zq>", "<name>Hello</name>");
    check("<p><b>Hello", "<p><b>Hello</b></p>");
    check(r#"{"size":[5]]}},"#, r#"{"size":[5]}"#);
}

#[test]
fn editing_any_text_never_fails() {
    let dictionary = Dictionary::default();
    for seed in 0..500 {
        let mut chance = Chance::new(seed);
        let [text, host] = [(); 2].map(|()| {
            let marks = utf16("a1 \"'\\<>/{}[]():,\né");
            (0..chance.below(12)).map(|_| *chance.pick(&marks).unwrap()).collect::<Vec<u16>>()
        });
        let mut edited = dictionary.mended(&text);
        edited.extend(near_misses(&host, &text));
        edited.extend([dictionary.crossed(&text, &host, &mut chance), dictionary.regrown(&text, &mut chance)]);
        edited.into_iter().for_each(|text| _ = dictionary.flaws(&Literal::String(text.into())));
    }
}

#[test]
fn the_longest_ending_of_a_name_decides_its_values() {
    let values = ["contactEmail", "productName", "urlString", "update"].map(by_name);

    assert_eq!(values, [Some("ada@example.com"), Some("Keyboard"), Some("https://example.com/docs"), None]);
}

#[test]
fn a_pattern_has_plain_matches() {
    assert_eq!(plain_matches(r"[A-Z]{2}-\d{4}")[..2], ["AB-1234", "DE-4567"]);
    assert_eq!(plain_matches("[a-z]+")[0], "apple");
}

fn flaws(text: &str) -> Flaws {
    Dictionary::default().flaws(&Literal::string(text))
}
