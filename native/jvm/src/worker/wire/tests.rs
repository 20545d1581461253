use std::sync::Arc;

use mockless_model::Program;

use super::*;

#[test]
fn every_kind_of_literal_is_read_as_it_was_written() {
    for literal in literals() {
        let bytes = written(|frame| frame.literal(&literal));
        let mut reader = Reader(&bytes);

        assert_eq!(reader.literal(), Some(literal));
        assert!(reader.0.is_empty());
    }
}

#[test]
fn a_value_that_is_cut_short_is_no_value() {
    for literal in literals() {
        let bytes = written(|frame| frame.literal(&literal));
        for end in 0..bytes.len() {
            assert_eq!(Reader(&bytes[..end]).literal(), None, "{literal:?} cut at {end}");
        }
    }
}

#[test]
fn an_unknown_tag_or_an_impossible_length_is_no_value() {
    assert_eq!(Reader(&[Tag::ALL.len() as u8, 0, 0, 0, 0, 0, 0, 0, 0]).literal(), None);
    assert_eq!(Reader(&[Tag::String.byte(), 0x7f, 0xff, 0xff, 0xff, 0, 0]).literal(), None);
    assert_eq!(Reader(&[Tag::Bytes.byte(), 0xff, 0xff, 0xff, 0xff]).literal(), None);
}

#[test]
fn an_object_may_have_neither_a_twin_nor_a_class() {
    let read = |var, class| snapshot("object", &[var, class]);

    assert_eq!(read(Literal::Null, Literal::Null), Some(Snapshot::Object { same_as: None, class: None }));
    assert_eq!(
        read(Literal::Int(2), Literal::string("a.B")),
        Some(Snapshot::Object { same_as: Some(2), class: Some(ClassName::new("a/B")) })
    );
}

#[test]
fn a_snapshot_of_an_unknown_kind_or_with_the_wrong_parts_is_refused() {
    assert_eq!(snapshot("novelty", &[]), None);
    assert_eq!(snapshot("enum", &[Literal::Int(1), Literal::Int(2)]), None);
}

#[test]
fn probes_survive_the_edges_of_words() {
    for count in [0, 1, 63, 64, 65, 128, 200] {
        let mut probes = FixedBitSet::with_capacity(count);
        probes.extend((0..count).filter(|probe| probe % 3 == 0 || probe + 1 == count));

        assert_eq!(Reader(&written(|frame| frame.probes(&probes, count))).probes(count), Some(probes));
    }
}

#[test]
fn a_probe_beyond_the_count_is_refused() {
    assert_eq!(Reader(&0b1000u64.to_be_bytes()).probes(3), None);
}

#[test]
fn a_program_is_its_operations_by_number_with_their_arguments() {
    let op = Op { id: 258, kind: OpKind::Value, params: Vec::new(), returns: Type::object(), type_args: Vec::new() };
    let (op, mut program) = (Arc::new(op), Program::default());
    let var = program.push(&op, vec![Arg::Literal(Literal::Null)]);
    program.push(&op, vec![Arg::Var(var)]);

    let bytes = written(|frame| frame.program(&Observed { program, first_observer: 1 }));

    assert_eq!(
        bytes,
        [&[2, 1][..], &[0, 0, 1, 2, 1, Tag::Null.byte()], &[0, 0, 1, 2, 1, Tag::Variable.byte(), 0]].concat()
    );
}

fn snapshot(kind: &str, parts: &[Literal]) -> Option<Snapshot> {
    Reader(&written(|frame| parts.iter().fold(frame.text(kind).count(parts.len()), Frame::literal))).snapshot()
}

fn written(write: impl FnOnce(&mut Frame) -> &mut Frame) -> Vec<u8> {
    let mut frame = Frame(Vec::new());
    write(&mut frame);
    frame.0
}

fn literals() -> Vec<Literal> {
    let lone_surrogate = Text::from(vec![0, 0xd800, 0x20ac]);
    vec![
        Literal::Null,
        Literal::Boolean(true),
        Literal::Byte(i8::MIN),
        Literal::Char(u16::MAX),
        Literal::Short(-1),
        Literal::Int(i32::MIN),
        Literal::Long(i64::MIN),
        Literal::Float(-0.0),
        Literal::Double(f64::NAN),
        Literal::string(""),
        Literal::String(lone_surrogate.clone()),
        Literal::Chars(lone_surrogate),
        Literal::Bytes([0, 0xff].into()),
        Literal::Class(Type::Void),
        Literal::Class(Type::array(Type::array(Type::INT))),
        Literal::Class(Type::class("java/util/Map$Entry")),
    ]
}
