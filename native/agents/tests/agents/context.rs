use mockless_agents::context::{self, Extent, Gaps, Hurdle, Method, NoListing, ProposedSlice, estimate_tokens};
use mockless_agents::measures::Ratio;
use mockless_agents::{Coverage, Line};
use mockless_model::ClassName;

use crate::WORLD;

fn width() -> Method {
    context::methods(&WORLD.knowledge, &WORLD.pen).into_iter().find(|it| it.signature == "width(int)").unwrap()
}

#[test]
fn a_listing_fits_any_window_with_the_method_whole_or_is_refused() {
    let listing = |tokens| context::listing(&WORLD.knowledge, &WORLD.pen, &[width().member], Extent::Whole, tokens);
    let whole = listing(usize::MAX).unwrap();
    assert!(whole.starts_with("2 package p;\n3 public class Pen {"), "{whole}");
    let fitting: Vec<(usize, String)> =
        (0..estimate_tokens(&whole)).filter_map(|it| Some((it, listing(it).ok()?))).collect();
    for (tokens, text) in &fitting {
        assert!(estimate_tokens(text) <= *tokens, "{tokens}: {text}");
        assert!(text.contains("30     return width > 50 ? 50 : width;"), "{text}");
    }
    assert_eq!(listing(fitting[0].0 - 1), Err(NoListing::TooLarge));
    let has_caller = |text: &&String| text.contains("{ return width(length); }");
    let first = fitting.iter().map(|(_, text)| text).find(has_caller).unwrap();
    assert!(first.contains("private int pressure;") && !first.contains("no label"), "{first}");
}

#[test]
fn a_methods_context_has_its_javadoc_fields_callers_and_callees() {
    let text = context::method_context(&WORLD.knowledge, &width().member, 2000).unwrap();
    for part in ["How wide a stroke is", "private int pressure;", "return width(length)", "this.pressure = pressure"] {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
    assert!(text.contains("public void write() { ... }"), "{text}");
}

#[test]
fn paths_cross_the_gaps_and_those_that_were_tried_go_last() {
    let gaps = Gaps { lines: [13, 23, 26].into(), branches: [22, 25].into() };
    let choose = |count, tried: &[_]| {
        context::choose_paths(
            &WORLD.knowledge,
            &WORLD.pen,
            &gaps,
            &context::PathChoice { count, seed: 1, tried, first: &[] },
        )
    };
    let chosen = choose(2, &[]);
    assert_eq!(chosen.iter().map(|path| &*path.method.signature).collect::<Vec<_>>(), ["width(int)", "getColour()"]);
    assert!(chosen[0].to_string().contains("- 21: i < length is true"), "{}", chosen[0]);
    assert!(!choose(1, &chosen)[0].is_same(&chosen[0]));
}

#[test]
fn slices_that_split_or_omit_a_statement_are_refused() {
    let check = |ranges: &[(u32, u32)]| {
        let slice = |&(first_line, last_line)| ProposedSlice { description: String::new(), first_line, last_line };
        context::check_slices(&WORLD.knowledge, &width().member, &ranges.iter().map(slice).collect::<Vec<_>>())
    };
    assert_eq!(check(&[(19, 24), (25, 28), (29, 30)]).unwrap()[2].code.lines().count(), 2);
    for wrong in [&[(19, 23), (24, 30)][..], &[(19, 28)], &[(19, 26), (25, 30)], &[(1, 30)], &[]] {
        assert!(check(wrong).is_none(), "{wrong:?}");
    }
    let structural = context::structural_slices(&WORLD.knowledge, &width().member);
    let ranges: Vec<_> = structural.iter().map(|slice| (*slice.lines.start(), *slice.lines.end())).collect();
    assert!(ranges.len() > 1 && check(&ranges).is_some(), "{ranges:?}");
}

#[test]
fn a_call_that_always_throws_is_a_dead_end_and_ends_its_path() {
    let gate = ClassName::new("p/Gate");
    assert_eq!(context::dead_ends(&WORLD.knowledge, &gate), [4, 9, 10].into());

    let gaps = Gaps { lines: [6].into(), branches: [3].into() };
    let paths = context::choose_paths(
        &WORLD.knowledge,
        &gate,
        &gaps,
        &context::PathChoice { count: 4, seed: 1, tried: &[], first: &[] },
    );
    let outcomes: Vec<_> = paths.iter().map(|path| (path.uncovered_lines.len(), path.outcome.as_deref())).collect();
    assert_eq!(outcomes, [(1, Some("return ink.colour()")), (0, Some("the call on line 4 throws"))]);

    let callees = context::callees_elsewhere(&WORLD.knowledge, &[paths[0].method.member.clone()]);
    assert_eq!(callees, ["/* BlueInk */ public String colour() { return \"blue\"; }"]);
}

fn desk() -> Vec<Method> {
    context::methods(&WORLD.knowledge, &ClassName::new("p/Desk"))
}

#[test]
fn callees_come_with_their_javadoc() {
    let sign = desk().into_iter().find(|method| method.signature == "sign(Stamp)").unwrap();

    let callees = context::callees_elsewhere(&WORLD.knowledge, &[sign.member]);

    let with_logic = "/* Pen */ public String getColour() { return ink.colour(); }";
    assert_eq!(callees[..2], ["/* Stamp: Gives the mark, never null. */ String mark();", with_logic]);
}

#[test]
fn the_search_is_stuck_at_a_format_without_a_sample_and_at_objects_that_must_agree() {
    let missed = Line { instructions: Ratio { covered: 0, total: 1 }, ..Line::default() };
    let coverage = Coverage([5, 6, 8, 9, 10, 11, 14, 15, 16, 17].map(|line| (line, missed)).into());
    let hurdles = |has_samples| -> Vec<(String, Hurdle)> {
        let found = context::hurdles(WORLD.knowledge.index(), &desk(), &coverage, has_samples);
        found.into_iter().map(|(method, hurdle)| (method.signature, hurdle)).collect()
    };

    let format = ("count(int)".to_owned(), Hurdle::Format("Reader".to_owned()));
    let agreement = ("copy(Gate)".to_owned(), Hurdle::Agreement(vec!["Gate".to_owned(), "Pen".to_owned()]));
    assert_eq!(hurdles(false), [format, agreement.clone()]);
    assert_eq!(hurdles(true), [agreement]);
}
