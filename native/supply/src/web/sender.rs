//! The block by which the worker sends a request and reads the response. No test has it.

use mockless_java::tokens;
use mockless_model::{Block, BlockKind, BlockParam, ClassName, Code, Type};

use super::Project;

/// The classes of Spring that the sources name without their packages.
const IMPORTS: [&str; 10] = [
    "beans.BeanUtils",
    "http.HttpMethod",
    "mock.web.MockHttpServletResponse",
    "mock.web.MockMultipartFile",
    "test.web.servlet.MockMvc",
    "test.web.servlet.MvcResult",
    "test.web.servlet.request.MockHttpServletRequestBuilder",
    "test.web.servlet.request.MockMultipartHttpServletRequestBuilder",
    "test.web.servlet.request.MockMvcRequestBuilders",
    "validation.Errors",
];
const TOKEN: &str = "org.springframework.security.authentication.TestingAuthenticationToken";
const NO_JSON_READER: &str =
    "    private boolean json(MockHttpServletResponse response) {\n        return false;\n    }";

/// `helper` builds the `MockMvc`.
pub fn block(project: &Project, helper: &Block) -> Block {
    let beans: Vec<&str> = helper.params.iter().map(|param| param.name.as_str()).collect();
    let mut body = Code::default();
    body.text(&format!("return Sender.send(new Object[] {{{}}}, () -> {{\n", beans.join(", ")));
    body.0.extend(helper.body.0.iter().cloned());
    body.text("\n}, request, values);");

    let (mut params, values) = (helper.params.clone(), Type::array(Type::object()));
    let param = |name: &str, ty: Type| BlockParam { name: name.to_owned(), ty, original: None };
    params.extend([param("request", Type::string()), param("values", values.clone())]);
    Block {
        name: "send".to_owned(),
        kind: BlockKind::Sender,
        params,
        returns: Type::Class(
            ClassName::new("java/util/function/BiFunction"),
            vec![Type::string(), values, Type::object()],
        ),
        body,
        throws: true,
        declarations: [include_str!("sender.java.txt"), include_str!("reply.java.txt")]
            .map(|it| fitted(project, it))
            .to_vec(),
        clean_up: None,
    }
}

/// Fits a source to the libraries that the project has.
fn fitted(project: &Project, source: &str) -> Code {
    let request = ClassName::new("org/springframework/mock/web/MockHttpServletRequest");
    let is_jakarta = project.index.is_subclass(&request, &ClassName::new("jakarta/servlet/ServletRequest"));
    let has_jackson = project.has("com/fasterxml/jackson/databind/ObjectMapper");
    let mut source = source
        .replace("JSON_READER", if has_jackson { include_str!("json_reader.java.txt") } else { NO_JSON_READER })
        .replace("SERVLET", if is_jakarta { "jakarta.servlet" } else { "javax.servlet" })
        .replace(
            "AUTHENTICATION",
            &if project.has(TOKEN) { format!("new {TOKEN}(value, null)") } else { "() -> value".to_owned() },
        );
    for import in IMPORTS {
        let simple_name = import.rsplit('.').next().unwrap_or(import);
        source = tokens::renamed(&source, simple_name, &format!("org.springframework.{import}"));
    }
    let mut code = Code::default();
    code.text(&source);
    code
}
