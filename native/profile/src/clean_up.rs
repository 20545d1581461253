//! What a teardown releases.

use mockless_java::frameworks::{Category, is_within};
use serde::Serialize;

use crate::names::{Party, starts_with_word};
use crate::trace::Call;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Resource {
    Stream,
    File,
    Network,
    Database,
    Threads,
    Browser,
    Mock,
    Other,
}

const VERBS: &str = "close shutdown stop terminate disconnect dispose destroy release quit delete deleteIfExists \
    forceDelete rollback drop clear reset cleanup cleanUp cancel interrupt";

/// Each kind of resource, with its packages and classes, and the endings of other class names that suggest it.
const RESOURCES: [(Resource, &str, &str); 5] = [
    (
        Resource::Database,
        "java.sql javax.sql javax.persistence jakarta.persistence org.hibernate org.springframework.jdbc com.mongodb",
        "DataSource Database Repository",
    ),
    (Resource::File, "java.io.File java.nio.file", "FileUtils FileSystem Folder"),
    (
        Resource::Network,
        "java.net io.netty okhttp3 org.apache.http org.eclipse.jetty",
        "Server Socket SocketChannel Client",
    ),
    (Resource::Threads, "java.util.concurrent java.util.Timer java.lang.Thread", "Executor Scheduler"),
    (Resource::Stream, "java.io java.nio.channels", "Stream Reader Writer IOUtils"),
];

/// The kind of resource that a call releases, judged by its name and class. `None` if it releases nothing.
pub(crate) fn released_by(call: &Call) -> Option<Resource> {
    if !starts_with_word(call.name, VERBS) {
        return None;
    }
    let class = call.class.as_ref().map_or("", |class| class.as_str());
    let by_package = RESOURCES.iter().find(|(_, packages, _)| packages.split(' ').any(|it| is_within(class, it)));
    let by_name = || RESOURCES.iter().find(|(.., endings)| endings.split(' ').any(|ending| class.ends_with(ending)));
    Some(match (by_package.or_else(by_name), call.party) {
        (_, Party::Framework(Category::Ui)) => Resource::Browser,
        (Some(&(resource, ..)), _) => resource,
        (None, Party::Framework(Category::Mocking)) => Resource::Mock,
        (None, _) => Resource::Other,
    })
}
