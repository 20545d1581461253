//! The JDK as a supply of hard signatures. These files are compiled and read back, never run.

use mockless_emit::{Refactoring, render, render_with, subclass_blocks};
use mockless_index::ClassIndex;
use mockless_model::{
    Arg, Bindings, ClassName, Expected, Literal, MethodInfo, OpKind, Primitive, TestCase, Type, TypeParam,
};

use crate::args;
use crate::support::{Case, Junit, NULL, Project, ty};

const OVERLOADED: &str = "String StringBuilder Math Integer Character java.util.Arrays java.util.Collections \
    java.util.List java.util.Map java.util.Objects java.util.Optional java.util.EnumSet java.util.Comparator \
    java.util.TreeMap java.util.Date java.util.stream.Stream java.util.stream.Collectors java.io.PrintStream \
    java.nio.ByteBuffer java.nio.file.Files java.time.LocalDate java.math.BigDecimal java.text.MessageFormat \
    java.util.concurrent.CompletableFuture java.util.concurrent.ExecutorService java.util.logging.Logger";

const ABSTRACT: &str = "Number ClassLoader java.io.Reader java.io.FilterWriter java.util.AbstractMap java.util.Calendar \
    java.util.List java.util.Spliterator java.util.stream.Stream java.util.concurrent.ExecutorService \
    java.text.Format java.sql.Connection java.sql.ResultSet java.nio.file.spi.FileSystemProvider \
    java.nio.channels.AsynchronousSocketChannel java.security.Permission";

/// The first of a few classes that is within each variable's bounds.
fn instantiate(index: &ClassIndex, variables: &[TypeParam]) -> Option<Vec<Type>> {
    let choose = |variable: &TypeParam| {
        let choices = ["Integer", "java.time.DayOfWeek", "Exception", "java.util.List<Integer>"].map(ty);
        choices.into_iter().find(|choice| {
            let bindings = Bindings::from([(variable.name.clone(), choice.clone())]);
            variable.bounds.iter().all(|bound| index.is_assignable(choice, &bound.substitute(&bindings)))
        })
    };
    variables.iter().map(choose).collect()
}

fn generic_type(index: &ClassIndex, class: &str) -> Type {
    let info = index.class(ty(class).class_name().unwrap()).unwrap();
    Type::Class(info.name.clone(), instantiate(index, &info.type_params).unwrap())
}

/// `null`, or else a value of a narrower type than the parameter's, which is what attracts other overloads.
fn argument(case: &mut Case, index: &ClassIndex, param: &Type, prefers_null: bool) -> Arg {
    let literals =
        [Literal::Int(-1), Literal::string("a"), Literal::Boolean(true), Literal::Byte(1), Literal::Char(97)];
    let literals =
        literals.into_iter().chain([Literal::Short(1), Literal::Long(1), Literal::Float(1.0), Literal::Double(1.0)]);
    match (param, literals.into_iter().find(|literal| index.is_assignable(&literal.ty().unwrap(), param))) {
        _ if prefers_null && param.is_reference() => Arg::Literal(NULL),
        (_, Some(literal)) => Arg::Literal(literal),
        (Type::Array(element), _)
            if !element.any(&mut Type::is_wildcard)
                && !element.arguments().iter().any(|a| !a.arguments().is_empty()) =>
        {
            let elements = vec![argument(case, index, element, false)];
            Arg::Var(case.make(OpKind::ArrayOf, &param.to_string(), elements))
        }
        _ => Arg::Literal(NULL),
    }
}

fn call(project: &Project, owner: &Type, method: &MethodInfo, prefers_null: bool) -> Option<TestCase> {
    let index = &project.fixture.index;
    let type_args = instantiate(index, &method.type_params)?;
    let bindings: Bindings =
        method.type_params.iter().map(|variable| variable.name.clone()).zip(type_args.clone()).collect();
    let mut case = project.case();
    let receiver = (!method.flags.is_static()).then(|| case.make(OpKind::Value, &owner.to_string(), args![NULL]));
    let params = method.params.iter().map(|param| param.ty.substitute(&bindings));
    let args = params.map(|param| argument(&mut case, index, &param, prefers_null)).collect();
    let witness = Type::Class(ClassName::new(""), type_args).to_string();
    let selector = format!("{witness}{}{}", method.name, method.descriptor);
    let focus = match receiver {
        Some(receiver) => case.call(receiver, &selector, args),
        None => case.call_static(&owner.erased().to_string(), &selector, args),
    };
    match method.returns.substitute(&bindings).unboxed() {
        _ if method.returns == Type::Void => {}
        Some(Primitive::Int) => case.expect(Expected::Equals(Literal::Int(1))),
        _ => case.expect(Expected::NotNull),
    }
    Some(case.about(focus))
}

#[test]
fn javac_links_each_call_to_the_overload_of_the_program() {
    let project = Project::new(Junit::Four, 11, "p.Jdk", &[]);
    let index = &project.fixture.index;
    let mut tests = Vec::new();
    for class in OVERLOADED.split(' ') {
        let owner = generic_type(index, class);
        let own = index.methods(&owner).into_iter().filter(|found| Some(&found.declarer) == owner.class_name());
        for method in own.map(|found| found.info).filter(|method| method.flags.is_public()) {
            tests.extend(
                [true, false].into_iter().filter_map(|prefers_null| call(&project, &owner, &method, prefers_null)),
            );
        }
    }
    let suite = project.suite(&tests);
    let rendered = render_with(index, &project.style, &suite, None, &|_| Refactoring::Plain).unwrap();
    project.compile(suite.test_class.local(), &rendered.source);

    assert!(rendered.methods.len() > 1_500, "only {} calls", rendered.methods.len());
    let compiled = ClassIndex::build(&project.fixture.classpath).unwrap().code(&suite.test_class).unwrap();
    for method in &rendered.methods {
        let test = &tests[method.test];
        let meant = test.program.statements[test.focus].op.member().unwrap();
        let linked = &compiled.method(&method.name, "()V").unwrap().calls;
        let name =
            if meant.owner.is("java/util/Optional") && &*meant.name == "get" { "orElseThrow" } else { &meant.name };
        assert!(
            linked.iter().any(|call| *call.name == *name && call.descriptor == meant.descriptor),
            "{meant:?}: {linked:?}"
        );
    }
}

#[test]
fn large_abstract_types_get_subclasses_that_compile_without_warnings() {
    let project = Project::new(Junit::Jupiter, 11, "p.Jdk", &[]);
    let index = &project.fixture.index;
    let mut tests = Vec::new();
    for class in ABSTRACT.split(' ') {
        let blocks = subclass_blocks(index, &generic_type(index, class), "p");
        assert!(!blocks.is_empty(), "no subclass of {class}");
        for block in blocks {
            let mut case = project.case();
            let args = block.params.iter().map(|param| argument(&mut case, index, &param.ty, true)).collect();
            case.block(&block, args);
            tests.push(case.gives(Expected::NotNull));
        }
    }
    let source = render(index, &project.style, &project.suite(&tests), None).unwrap().source;
    project.compile("JdkMocklessTest", &source);
    assert_eq!(source.lines().find(|line| line.len() > 120), None);
}
