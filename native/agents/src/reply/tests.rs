use mockless_model::{ClassName, SourceFixture};

use super::*;

fn skeleton() -> Skeleton {
    let database = SourceFixture {
        imports: vec!["q.TestDatabase".to_owned()],
        members: "    private TestDatabase database;
    @BeforeEach void setUpDatabase() { database = TestDatabase.begin(); }
    @AfterEach void rollBack() { database.close(); }\n"
            .to_owned(),
        field: Some("database".to_owned()),
    };
    let user = SourceFixture {
        members: "    @AfterEach void signOut() { Users.clear(); }\n".to_owned(),
        ..SourceFixture::default()
    };
    Skeleton {
        class: ClassName::new("p/ATest"),
        framework: mockless_model::Framework::Jupiter,
        has_assert_throws: true,
        fixtures: vec![database, user],
        base_class: None,
    }
}

fn isolated(text: &str, is_cut_short: bool) -> Vec<String> {
    let skeleton = skeleton();
    tests(&Answer { text: text.to_owned(), is_cut_short, ..Answer::default() }, &skeleton).unwrap_or_default()
}

fn names(text: &str, is_cut_short: bool) -> Vec<String> {
    isolated(text, is_cut_short).iter().map(|source| test_name(source)).collect()
}

#[test]
fn a_test_takes_its_set_up_and_only_the_helpers_and_imports_that_it_needs() {
    let answer = "Sure!\n```java\npackage wrong;\nimport java.util.List;\nimport java.util.Map;\nimport org.junit.Test;
public class Other {
  private Door door;
  @BeforeEach void setUp() throws IOException {
    this.door = new Door();
  }
  @Test @Disabled public void opens() {
    if (door.open()) {
      assertEquals(one(), door.log());
    }
  }
  @Test void maps() { assertNull(Map.of().get(1)); }
  private static List<Integer> one() {
    return List.of(1);
  }
}\n```";
    let expected = "package p;

import static org.junit.jupiter.api.Assertions.*;
import java.util.List;
import org.junit.jupiter.api.Test;

class ATest {
    @Test
    void opens() throws Exception {
        Door door;
        door = new Door();
        if (door.open()) {
          assertEquals(one(), door.log());
        }
    }

    private static List<Integer> one() {
      return List.of(1);
    }
}
";
    let tests = isolated(answer, false);
    assert_eq!(tests[0], expected);
    assert!(tests[1].contains("import java.util.Map;") && !tests[1].contains("List"), "{}", tests[1]);
}

#[test]
fn tests_are_found_in_several_fences_or_none() {
    let (a, b) = ("@Test void a() { assertTrue(x()); }", "@Test\nvoid b() {\n assertTrue(y());\n}");
    assert_eq!(names(&format!("```java\n{a}\n```\nand\n```\n{b}\n```\n```xml\n<a/>\n```"), false), ["a", "b"]);
    assert_eq!(names(&format!("Here it is:\n{b}\nHope this helps."), false), ["b"]);
    assert_eq!(names(&format!("```java\n{a}\n```\nOr rather:\n```java\n{a}\n```"), false), ["a"]);
    assert!(names("I cannot help with that.", false).is_empty());
    assert!(names("```java\n@Test void placeholder() {}\n```", false).is_empty());
}

#[test]
fn an_answer_that_was_cut_short_keeps_only_its_whole_tests() {
    let answer = "```java\nclass T {\n@Test void a() { assertTrue(x()); }\n@Test void b() { if (y) { z(); } assertEq";
    assert_eq!(names(answer, true), ["a"]);
}

#[test]
fn a_missing_brace_is_added() {
    assert_eq!(names("```java\nclass T {\n  @Test void a() {\n    assertTrue(x());\n```", false), ["a"]);
}

#[test]
fn a_list_is_found_after_prose_with_brackets_and_in_an_answer_that_was_cut_short() {
    assert_eq!(list("a[0] and {x}: ```json\n{\"plans\": [{\"a\": [1]}]}\n```", "plans").unwrap().len(), 1);
    assert_eq!(list("{\"plans\": [{\"a\": 1}, {\"a\": 2}, {\"a\": [3], \"b", "plans").unwrap().len(), 2);
    assert_eq!(list("lines [1, 2]", "plans"), None);
}

#[test]
fn a_slice_can_be_declined_but_only_in_the_agreed_word() {
    let skeleton = skeleton();
    let read = |text: &str| tests_unless_declined(&Answer { text: text.to_owned(), ..Answer::default() }, &skeleton);
    assert_eq!(read("An earlier check rules it out.\nUNREACHABLE"), Ok(Vec::new()));
    assert!(read("I would call it twice.").is_err());
}

#[test]
fn a_test_gets_the_skeletons_fixture_once_and_only_if_it_needs_that() {
    let answer = "```java\nclass T {
  TestDatabase database;
  Shop shop;
  @BeforeEach void setUp() {
    this.database = TestDatabase.begin();
    shop = new Shop();
  }
  @AfterEach void tearDown() { database.close(); }
  @Test void saves() { assertTrue(shop.save(database)); }
  @Test void opens() { assertTrue(shop.open()); }
}\n```";

    let tests = isolated(answer, false);

    let counts = |test: &str| {
        ["begin()", "close()", "TestDatabase database;", "new Shop()", "Users"].map(|it| test.matches(it).count())
    };
    assert_eq!(counts(&tests[0]), [1, 1, 1, 1, 0], "{}", tests[0]);
    assert_eq!(counts(&tests[1]), [0, 0, 0, 1, 0], "{}", tests[1]);
    let signed_in = "```java\n@AfterEach void end() { Users.clear(); }\n@Test void a() { assertTrue(x()); }\n```";
    assert!(isolated(signed_in, false)[0].contains("void signOut()"));
}

#[test]
fn a_test_takes_over_the_helper_that_was_repaired_for_another() {
    let tests = |door: &str| {
        let answer = format!(
            "```java\n@Test void a() {{ assertTrue(door().open()); }}\n@Test void b() {{ assertTrue(door().lock(key())); }}
            static Door door() {{ return {door}; }}\nstatic int key() {{ return 4; }}\n```"
        );
        isolated(&answer, false)
    };

    let shared = with_helpers_of(&tests("Door.of(1)")[0], &tests("new Door()")[1], &skeleton()).unwrap();

    assert_eq!(test_name(&shared), "b");
    assert!(shared.contains("Door.of(1)") && shared.contains("return 4;") && !shared.contains("new Door"), "{shared}");
}
