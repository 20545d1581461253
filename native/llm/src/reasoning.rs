//! Removes a model's reasoning, such as `<think>…</think>`, from the start of its reply.

const TAGS: [(&str, &str); 4] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("<thought>", "</thought>"), ("[THINK]", "[/THINK]")];

pub(crate) fn strip(reply: &str) -> &str {
    let mut rest = reply.trim();
    while let Some(after) = TAGS.iter().find_map(|&(open, close)| after_reasoning(rest, open, close)) {
        rest = after.trim_start();
    }
    rest
}

fn after_reasoning<'t>(text: &'t str, open: &str, close: &str) -> Option<&'t str> {
    // Ignore a closing tag inside quotes. It is a Java string, as when the class under test handles such tags.
    let end = text.match_indices(close).map(|(at, _)| at).find(|&at| !is_quoted(text, at));
    if text.starts_with(open) {
        // With no end at all, the reply was cut short while the model was still thinking.
        return Some(end.or_else(|| text.find(close)).map_or("", |at| &text[at + close.len()..]));
    }
    // Accept a closing tag alone, outside code blocks, because some chat templates put the opening tag into the prompt.
    end.filter(|&at| text[..at].matches("```").count().is_multiple_of(2)).map(|at| &text[at + close.len()..])
}

fn is_quoted(text: &str, at: usize) -> bool {
    let line = text[..at].rsplit('\n').next().unwrap_or_default();
    !(line.matches('"').count() - line.matches("\\\"").count()).is_multiple_of(2)
}

#[cfg(test)]
mod tests {
    use super::strip;

    #[test]
    fn reasoning_is_dropped_with_its_drafts() {
        assert_eq!(strip("<think>try ```java\nx\n```</think>\n\nanswer"), "answer");
        assert_eq!(strip(" <thinking>a</thinking><think>b</think>answer"), "answer");
        assert_eq!(strip("<think>a 5\" nail</think>answer"), "answer");
    }

    #[test]
    fn a_lone_closing_tag_ends_reasoning_too() {
        assert_eq!(strip("Let me see.\n</think>\nanswer"), "answer");
    }

    #[test]
    fn reasoning_that_never_ends_leaves_nothing() {
        assert_eq!(strip("<think>first I will"), "");
    }

    #[test]
    fn tags_in_code_stay() {
        for code in ["parse(\"<think>a</think>\");", "```java\n// drops </think>\n```"] {
            assert_eq!(strip(code), code);
            assert_eq!(strip(&format!("<think>hm</think>{code}")), code);
        }
    }
}
