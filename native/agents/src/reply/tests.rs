use mockless_model::ClassName;

use super::*;

fn isolated(text: &str, is_cut_short: bool) -> Vec<String> {
    let skeleton = Skeleton {
        class: ClassName::new("p/ATest"),
        framework: mockless_model::Framework::Jupiter,
        has_assert_throws: true,
    };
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
    let skeleton = Skeleton {
        class: ClassName::new("p/ATest"),
        framework: mockless_model::Framework::Jupiter,
        has_assert_throws: true,
    };
    let read = |text: &str| tests_unless_declined(&Answer { text: text.to_owned(), ..Answer::default() }, &skeleton);
    assert_eq!(read("An earlier check rules it out.\nUNREACHABLE"), Ok(Vec::new()));
    assert!(read("I would call it twice.").is_err());
}
