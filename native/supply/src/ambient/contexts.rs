//! The current request and the locale in Spring's holders, and the diagnostic context (MDC) of a logger.

use mockless_index::ClassIndex;
use mockless_model::{ClassName, Literal};
use mockless_search::{Ambient, Chain};

use super::{clean_up, library_op, state_in};
use crate::call_graph::CallGraph;

pub(super) const REQUEST_HOLDER: &str = "org/springframework/web/context/request/RequestContextHolder";
const REQUEST_ATTRIBUTES: &str = "org/springframework/web/context/request/ServletRequestAttributes";
const LOCALE_HOLDER: &str = "org/springframework/context/i18n/LocaleContextHolder";
/// Each logger's class for its context, with the method that empties that.
const LOGGING_CONTEXTS: [(&str, &str); 2] =
    [("org/slf4j/MDC", "clear"), ("org/apache/logging/log4j/ThreadContext", "clearAll")];
const MOST_KEYS: usize = 3;

pub(super) fn find(index: &ClassIndex, graph: &CallGraph) -> Vec<Ambient> {
    let mut states = Vec::from_iter(request(index, graph));
    states.extend(locale(index, graph));
    for (class, clear) in LOGGING_CONTEXTS {
        states.extend(logging_context(index, graph, class, clear));
    }
    states
}

/// The state in a library's holder, if the graph uses that, with the target's methods that read and change it.
pub(super) fn in_holder(graph: &CallGraph, class: &str) -> Option<Ambient> {
    graph.callers_of(class, |_| true).next()?;
    let reads = |name: &str| name.starts_with("get") || name.starts_with("current");
    Some(Ambient {
        readers: graph.leading_to(|method| method.calls(class, reads)),
        writers: graph.leading_to(|method| method.is_own && method.calls(class, |name| !reads(name))),
        ..state_in(&ClassName::new(class), true)
    })
}

fn request(index: &ClassIndex, graph: &CallGraph) -> Option<Ambient> {
    let mut state = in_holder(graph, REQUEST_HOLDER)?;
    let needs_response = graph.callers_of(REQUEST_ATTRIBUTES, |name| name == "getResponse").next().is_some();
    let attributes = library_op(index, REQUEST_ATTRIBUTES, "<init>", 1 + usize::from(needs_response));
    let set = library_op(index, REQUEST_HOLDER, "setRequestAttributes", 1);
    state.setters.extend(attributes.zip(set).map(|(attributes, set)| Chain::of(vec![attributes, set])));
    state.ways_back.push(clean_up("resetRequest", &format!("#{REQUEST_HOLDER}#.resetRequestAttributes();")));
    Some(state)
}

fn locale(index: &ClassIndex, graph: &CallGraph) -> Option<Ambient> {
    let mut state = in_holder(graph, LOCALE_HOLDER)?;
    for property in ["Locale", "TimeZone"] {
        let [getter, setter] = ["get", "set"].map(|verb| format!("{verb}{property}"));
        let is_called = |method: &str| graph.callers_of(LOCALE_HOLDER, |name| name == method).next().is_some();
        let chain =
            |method: &str, params| library_op(index, LOCALE_HOLDER, method, params).map(|op| Chain::of(vec![op]));
        if is_called(&getter) {
            state.setters.extend(chain(&setter, 1));
        }
        if is_called(&setter) {
            state.getters.extend(chain(&getter, 0));
        }
    }
    state.ways_back.push(clean_up("resetLocale", &format!("#{LOCALE_HOLDER}#.resetLocaleContext();")));
    Some(state)
}

/// Its keys are taken to be the words in the methods that use it.
fn logging_context(index: &ClassIndex, graph: &CallGraph, class: &str, clear: &str) -> Option<Ambient> {
    let mut state = in_holder(graph, class)?;
    let chains = |used: &[&str], method: &str, params: usize| {
        let users = graph.callers_of(class, |name| used.contains(&name)).filter(|user| user.is_own);
        let (op, mut chains) = (library_op(index, class, method, params), Vec::<Chain>::new());
        for key in users.flat_map(|user| user.words()).map(|word| Some(Literal::string(&word))) {
            if chains.len() < MOST_KEYS && chains.iter().all(|chain| chain.key != key) {
                chains.extend(op.clone().map(|op| Chain { ops: vec![op], key }));
            }
        }
        chains
    };
    state.setters = chains(&["get", "remove"], "put", 2);
    state.getters = chains(&["put", "remove"], "get", 1);
    state.readers.extend(graph.leading_to(|method| method.is_own && method.calls(class, |name| name == "remove")));
    state.ways_back.push(clean_up("clearLoggingContext", &format!("#{class}#.{clear}();")));
    Some(state)
}
