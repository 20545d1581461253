//! Tests that send requests. They are only printed here, since Spring is not among the libraries of these tests.

use std::collections::BTreeMap;
use std::sync::Arc;

use mockless_model::{
    Arg, Carrier, Check, Claim, ClassName, Datum, Exchange, Expected, Literal, Member, Op, OpKind, Program, Request,
    ResponsePart, TestCase, Type,
};

use crate::support::{Junit, Project, throws};

const SOURCES: [&str; 3] = [
    "package shop; public class Orders { public void place() {} }",
    "package shop; public class Order { public Long getId() { return 1L; } }",
    "package shop; public class MockMvc {}",
];

fn member(class: &str, name: &str, descriptor: &str) -> Member {
    Member { owner: ClassName::new(class), name: name.into(), descriptor: descriptor.into() }
}

/// A test that posts an order's id and a long name, and has these checks. Each check is given the id too.
fn posting(outcome: &str, checks: &[(ResponsePart, Claim)]) -> TestCase {
    let mut program = Program::default();
    let [mvc, order] = ["shop/MockMvc", "shop/Order"].map(|class| {
        program.push(
            &Op::new(OpKind::Construct(member(class, "<init>", "()V")), Vec::new(), &Type::class(class)),
            Vec::new(),
        )
    });
    let getter = OpKind::Call(member("shop/Order", "getId", "()Ljava/lang/Long;"));
    let getter = Op::new(getter, vec![Type::class("shop/Order")], &Type::class("java/lang/Long"));
    let mut link = |receiver: usize, exchange: Exchange| {
        let id = program.push(&getter, vec![Arg::Var(order)]);
        let op = Op::new(OpKind::Exchange(Arc::new(exchange)), vec![Type::object(); 2], &Type::object());
        program.push(&op, vec![Arg::Var(receiver), Arg::Var(id)])
    };
    let body = vec![("name".to_owned(), Datum::Text("a".repeat(31))), ("off".to_owned(), Datum::text("5%"))];
    let request = Request {
        handler: member("shop/Orders", "place", "()V"),
        verb: "POST".to_owned(),
        route: "/orders/{id}".to_owned(),
        items: vec![
            (Carrier::Route, "id".to_owned(), Datum::Argument(1)),
            (Carrier::Json, "application/json".to_owned(), Datum::Object(body)),
        ],
        outcome: outcome.to_owned(),
        cause: Some("name is too long".to_owned()),
    };
    let focus = link(mvc, Exchange::Request(request));
    let checks = checks.iter().cloned().map(|(part, claim)| link(focus, Exchange::Check(Check { part, claim })));
    let expected: BTreeMap<_, _> = checks.map(|at| (at, Expected::Equals(Literal::string("")))).collect();
    TestCase::new(program, focus, expected)
}

fn check(junit: Junit, release: u32, test: TestCase, expected: &str) {
    let source = Project::new(junit, release, "shop/Orders", &SOURCES).first_run(&[test]).source;
    let plain = |text: &str| text.split_whitespace().collect::<String>();
    assert!(plain(&source).contains(&plain(expected)), "{source}");
}

#[test]
fn a_request_and_its_checks_are_one_chain() {
    let url = Datum::Joined(vec![Datum::text("/orders/"), Datum::Argument(1)]);
    let checks = [
        (ResponsePart::Status, Claim::Is(Datum::Number("201".to_owned()))),
        (ResponsePart::Header("Location".to_owned()), Claim::Is(url)),
        (ResponsePart::Json("$.lines".to_owned()), Claim::HasSize(2)),
    ];
    check(
        Junit::Jupiter,
        17,
        posting("returns created", &checks),
        r#"void placeReturnsCreatedWhenNameIsTooLong() throws Exception {
            MockMvc mockMvc = new MockMvc();
            Order order = new Order();

            mockMvc.perform(post("/orders/{id}", order.getId())
                            .contentType(MediaType.APPLICATION_JSON)
                            .content("""
                                    {"name": "%s", "off": "5%%"}
                                    """.formatted("a".repeat(31))))
                    .andExpect(status().isCreated())
                    .andExpect(header().string("Location", "/orders/" + order.getId()))
                    .andExpect(jsonPath("$.lines.length()").value(2));
        }"#,
    );
}

#[test]
fn an_exception_that_nothing_handles_is_the_cause_of_a_servlet_exception() {
    let mut test = posting("throws", &[]);
    test.expected.insert(test.focus, throws("java/lang/IllegalStateException", Some("Closed")));
    check(
        Junit::Jupiter,
        8,
        test,
        r#".content(String.format("{\"name\": \"%s\", \"off\": \"5%%\"}", String.join("", Collections.nCopies(31, "a"))))));

        assertInstanceOf(IllegalStateException.class, thrown.getCause());
        assertEquals("Closed", thrown.getCause().getMessage());"#,
    );
}
