//! What the main sources declare, and what kind of application their imports show.

use std::collections::BTreeSet;

use mockless_java::frameworks::is_within;
use mockless_java::imports;
use mockless_java::syntax::Tree;
use mockless_model::ClassName;
use serde::Serialize;

use crate::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ApplicationType {
    WebApplication,
    WebApi,
    Android,
    JavaEe,
    JavaSe,
}

/// The imports that mark each kind of application. The first match decides, and `jakarta` stands for `javax` too.
const SIGNS: [(ApplicationType, &str); 4] = [
    (ApplicationType::Android, "android androidx"),
    (
        ApplicationType::WebApi,
        "jakarta.ws.rs org.springframework.web.bind.annotation.RestController org.springframework.graphql \
         org.springframework.web.bind.annotation.ResponseBody org.springframework.web.reactive.function.server \
         io.micronaut.http.annotation io.javalin io.vertx.ext.web io.dropwizard io.grpc spark",
    ),
    (
        ApplicationType::WebApplication,
        "jakarta.servlet jakarta.faces org.springframework.stereotype.Controller org.springframework.ui \
         org.springframework.web.servlet org.apache.struts org.apache.struts2 org.apache.wicket org.thymeleaf \
         com.vaadin com.google.gwt play.mvc",
    ),
    (
        ApplicationType::JavaEe,
        "jakarta.ejb jakarta.enterprise jakarta.persistence jakarta.jms jakarta.transaction jakarta.batch \
         jakarta.resource jakarta.jws",
    ),
];

pub(crate) struct Application {
    pub types: BTreeSet<ApplicationType>,
    /// The top-level class of each file, taken from the file's name.
    pub classes: BTreeSet<ClassName>,
}

impl Application {
    pub fn read(sources: &[Source]) -> Application {
        let (mut types, mut classes) = (BTreeSet::new(), BTreeSet::new());
        for source in sources {
            // A file that the parser refuses still counts as a class, in the default package.
            let tree = Tree::parse(source.text.clone()).ok();
            let name = source.path.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".java");
            let package = tree.as_ref().map(Tree::package).unwrap_or_default();
            classes.insert(ClassName::new(format!("{package}.{name}").trim_start_matches('.')));
            types.extend(tree.iter().flat_map(imports::of).filter_map(|(import, _)| sign(&import.path)));
            // With a wildcard import, only the annotation tells a REST controller from any other.
            if tree.iter().flat_map(Tree::classes).any(|class| class.is_annotated(&["RestController"])) {
                types.insert(ApplicationType::WebApi);
            }
        }
        if types.is_empty() && !sources.is_empty() {
            types.insert(ApplicationType::JavaSe);
        }
        Application { types, classes }
    }
}

fn sign(import: &str) -> Option<ApplicationType> {
    let import = import.replacen("javax.", "jakarta.", 1);
    SIGNS.iter().find(|(_, packages)| packages.split(' ').any(|it| is_within(&import, it))).map(|&(kind, _)| kind)
}
