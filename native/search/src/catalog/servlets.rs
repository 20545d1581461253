//! Gives servlet code Spring's request, response and chain, and says what a test should see of them.

use mockless_model::{ClassName, Op, Type};

use super::{Catalog, OpId};

const SUPPORT: &str = "org/springframework/mock/web";
/// Each interface of the servlet API, and the class of spring-test that stands for it.
const STAND_INS: [(&str, &str); 8] = [
    ("ServletRequest", "MockHttpServletRequest"),
    ("HttpServletRequest", "MockHttpServletRequest"),
    ("ServletResponse", "MockHttpServletResponse"),
    ("HttpServletResponse", "MockHttpServletResponse"),
    ("FilterChain", "MockFilterChain"),
    ("HttpSession", "MockHttpSession"),
    ("FilterConfig", "MockFilterConfig"),
    ("ServletConfig", "MockServletConfig"),
];
/// The getters of a response and a chain that show what code did with them. The others repeat those, or never change.
const READS: [&str; 10] = [
    "getRequest",
    "getStatus",
    "getErrorMessage",
    "getRedirectedUrl",
    "getForwardedUrl",
    "getContentAsString",
    "getContentType",
    "getHeader",
    "getCookie",
    "getCookies",
];

impl Catalog<'_> {
    /// The plain constructor of Spring's class for a type of the servlet API, if the tests have that.
    pub(super) fn servlet_stand_in(&mut self, wanted: &Type) -> Option<OpId> {
        let name = wanted.class_name()?;
        let is_of_api = ["javax/servlet", "jakarta/servlet", SUPPORT].iter().any(|it| name.package().starts_with(it));
        let (_, stand_in) = STAND_INS.iter().find(|(api, own)| is_of_api && [*api, *own].contains(&name.local()))?;
        let class = self.index.class(&ClassName::new(&format!("{SUPPORT}/{stand_in}")))?;
        self.member_op(&class, class.method("<init>", "()V")?, Some(wanted), &Type::object())
    }
}

/// Whether the operation reads what a filter passed on. A test expects that even if it is nothing.
pub(crate) fn reads_chain(op: &Op) -> bool {
    op.member().is_some_and(|it| it.owner.is(&format!("{SUPPORT}/MockFilterChain")) && &*it.name == "getRequest")
}

/// Whether a method of Spring's response or chain is not worth an assertion.
pub(super) fn is_idle_read(owner: &Type, method: &str) -> bool {
    let is_output = |it: &ClassName| {
        it.package() == SUPPORT && ["MockHttpServletResponse", "MockFilterChain"].contains(&it.local())
    };
    owner.class_name().is_some_and(is_output) && !READS.contains(&method)
}
