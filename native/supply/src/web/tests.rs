use mockless_index::fixtures::Fixture;
use mockless_model::Piece;
use mockless_search::endpoints::{Endpoint, Input};

use super::*;
use crate::properties::tests::read;

/// As much of Spring and of Bean Validation as the samples use. Only names and values are read.
const LIBRARY: [&str; 18] = [
    "package org.springframework.test.web.servlet; public class MockMvc {}",
    "package org.springframework.web.servlet; public class DispatcherServlet {}",
    "package org.springframework.format; public interface Formatter<T> {}",
    "package org.springframework.web.bind.annotation; public @interface RestController {}",
    "package org.springframework.web.bind.annotation; public @interface ControllerAdvice {}",
    "package org.springframework.web.bind.annotation; public @interface RequestBody {}",
    "package org.springframework.web.bind.annotation; public @interface PathVariable { String value(); }",
    "package org.springframework.web.bind.annotation; public @interface RequestMapping { String[] value(); }",
    "package org.springframework.web.bind.annotation; public @interface GetMapping { String[] value(); }",
    "package org.springframework.web.bind.annotation;
     public @interface PostMapping { String[] value() default {}; String[] params() default {}; }",
    "package org.springframework.web.bind.annotation;
     public @interface RequestParam { boolean required() default true; String defaultValue() default \"\"; }",
    "package jakarta.validation; public @interface Valid {}",
    "package jakarta.validation.constraints; public @interface NotBlank {}",
    "package jakarta.validation.constraints; public @interface Positive {}",
    "package jakarta.validation.constraints; public @interface Size { int min() default 0; int max(); }",
    "package com.fasterxml.jackson.annotation; public @interface JsonProperty { String value(); }",
    "package jakarta.servlet.http; public interface HttpServletRequest { String getParameter(String name); }",
    "package p; public class Named { @jakarta.validation.constraints.NotBlank private String name;
     public void setName(String name) { this.name = name; } }",
];

fn controller(target: &str, properties: &str, sources: &[&str]) -> Controller {
    let imports = "package p; import java.util.*; import org.springframework.web.bind.annotation.*;
        import jakarta.validation.*; import jakarta.validation.constraints.*;";
    let mut sources: Vec<String> = sources.iter().map(|it| format!("{imports} {it}")).collect();
    // The real annotations are kept at run time, and only those are read on a parameter.
    let kept = "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) public @interface";
    sources.extend(LIBRARY.map(|it| it.replace("public @interface", kept)));
    let project = Fixture::compile(&sources.iter().map(String::as_str).collect::<Vec<_>>());
    let properties = read(&[("application.properties", properties)]);
    controllers(&project.index, &properties, &ClassName::new(target)).remove(0)
}

fn described(endpoint: &Endpoint) -> String {
    let input = |it: &Input| {
        let rules = if it.rules.is_empty() { String::new() } else { format!(" {:?}", it.rules) };
        format!("{:?} {} {:?} {:?}{rules}", it.carrier, it.name, it.kind, it.need)
    };
    let inputs: Vec<String> = endpoint.inputs.iter().filter(|it| !it.name.is_empty()).map(input).collect();
    format!("{} {}: {}", endpoint.verb, endpoint.route, inputs.join("; "))
}

fn body(block: &Block) -> String {
    let text = |piece: &Piece| match piece {
        Piece::Text(text) => text.clone(),
        Piece::Type(ty) => ty.class_name().unwrap().local().to_owned(),
    };
    block.body.0.iter().map(text).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn routes_and_inputs_are_read_from_the_controller_and_its_interface() {
    let found = controller(
        "p/Orders",
        "shop.api=api",
        &[
            r#"public interface OrdersApi {
                @GetMapping("/{id:[0-9]{1,9}}") default Order find(@PathVariable("id") long id) { return null; }
                @GetMapping("/later") default Order later() { return null; } }"#,
            r#"@RestController @RequestMapping("${shop.api}/orders") public class Orders implements OrdersApi {
                public Order find(long id) { return null; }
                @GetMapping("") List<Order> list(@RequestParam(defaultValue = "1") int page, @RequestParam String city) { return null; }
                @PostMapping(params = "draft=false") Order place(@Valid @RequestBody Order order) { return order; }
                @GetMapping("/old") String old(jakarta.servlet.http.HttpServletRequest it) { return it.getParameter("code"); } }"#,
            r#"public class Order extends Named { Long id;
                @com.fasterxml.jackson.annotation.JsonProperty("qty") @Positive int quantity;
                java.time.LocalDate due; @Size(max = 9) public String getNote() { return note; } String note; }"#,
        ],
    );

    assert_eq!(
        found.endpoints.iter().map(described).collect::<Vec<_>>(),
        [
            r#"GET /api/orders/{id}: Route id Whole Required [Pattern("[0-9]{1,9}")]"#,
            "GET /api/orders: Parameter page Whole Rare; Parameter city Text Required",
            "POST /api/orders: Json application/json Object Required; Json name Text Required [NotBlank]; \
             Json id Whole Id; Json qty Whole Usual [Least(1.0)]; Json due Moment(\"yyyy-MM-dd\") Usual; \
             Json note Text Usual [Longest(9)]; Parameter draft Choice([\"false\"]) Fixed",
            "GET /api/orders/old: Parameter code Text Guessed",
        ]
    );
    assert!(body(&found.helper).contains(r#".addPlaceholderValue("shop.api", "api")"#));
}

#[test]
fn an_advice_is_reached_through_a_controller_with_its_formatter() {
    let found = controller(
        "p/Errors",
        "",
        &[
            "@ControllerAdvice public class Errors {}",
            "public class Kind {}",
            "public class Kinds implements org.springframework.format.Formatter<Kind> { Kinds(List<Kind> all) {} }",
            "public class Pet extends Named { Kind kind; public void setKind(Kind kind) {} }",
            r#"@RestController class Pets { @PostMapping("/pets") void add(@Valid Pet pet) {} }"#,
        ],
    );

    assert_eq!(found.helper.params.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), ["controller", "kinds"]);
    assert_eq!(
        body(&found.helper),
        "DefaultFormattingConversionService conversions = new DefaultFormattingConversionService(); \
         conversions.addFormatter(kinds); return MockMvcBuilders.standaloneSetup(controller) \
         .setControllerAdvice(new Errors()) .setConversionService(conversions) .build();"
    );
}
