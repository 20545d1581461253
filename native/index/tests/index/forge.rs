//! Class files and jars that javac would never write.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use mockless_index::fixtures::java_home;
use mockless_index::{ClassIndex, Classpath};
use rawzip::ZipArchiveWriter;

#[derive(Clone, Debug)]
pub struct Class {
    pub name: String,
    pub java: u16,
    pub superclass: String,
    pub interfaces: Vec<String>,
    pub signature: Option<String>,
    pub outer: Option<String>,
    /// The name, descriptor and signature of each.
    pub methods: Vec<(String, String, String)>,
    /// How many arrays are nested in the value of an annotation.
    pub annotation_depth: usize,
}

impl Class {
    pub fn new(name: &str) -> Class {
        Class {
            name: name.to_owned(),
            java: 8,
            superclass: "java/lang/Object".to_owned(),
            interfaces: Vec::new(),
            signature: None,
            outer: None,
            methods: Vec::new(),
            annotation_depth: 0,
        }
    }

    pub fn with_method(mut self, name: &str, descriptor: &str, signature: &str) -> Class {
        self.methods.push((name.to_owned(), descriptor.to_owned(), signature.to_owned()));
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut pool = Pool::default();
        let mut body =
            words(&[PUBLIC, pool.class(&self.name), pool.class(&self.superclass), self.interfaces.len() as u16]);
        for interface in &self.interfaces {
            body.extend(pool.class(interface).to_be_bytes());
        }
        body.extend(words(&[0, self.methods.len() as u16]));
        for (name, descriptor, signature) in &self.methods {
            body.extend(words(&[PUBLIC, pool.text(name), pool.text(descriptor), 1]));
            body.extend(pool.signature(signature));
        }
        let attributes = self.attributes(&mut pool);
        body.extend(words(&[attributes.len() as u16]));
        [words(&[0xCAFE, 0xBABE, 0, self.java + 44, pool.count + 1]), pool.bytes, body, attributes.concat()].concat()
    }

    fn attributes(&self, pool: &mut Pool) -> Vec<Vec<u8>> {
        let mut attributes = Vec::from_iter(self.signature.as_ref().map(|signature| pool.signature(signature)));
        if let Some(outer) = &self.outer {
            let row = words(&[1, pool.class(&self.name), pool.class(outer), pool.text("Inner"), PUBLIC]);
            attributes.push(pool.attribute("InnerClasses", row));
        }
        if self.annotation_depth > 0 {
            let head = words(&[1, pool.text("Lp/Deep;"), 1, pool.text("value")]);
            let annotation = [head, b"[\0\x01".repeat(self.annotation_depth), b"[\0\0".to_vec()].concat();
            attributes.push(pool.attribute("RuntimeVisibleAnnotations", annotation));
        }
        attributes
    }
}

const PUBLIC: u16 = 1;

#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    count: u16,
}

impl Pool {
    fn text(&mut self, text: &str) -> u16 {
        self.add(1, &[&words(&[text.len() as u16]), text.as_bytes()].concat())
    }

    fn class(&mut self, name: &str) -> u16 {
        let name = self.text(name);
        self.add(7, &name.to_be_bytes())
    }

    fn signature(&mut self, text: &str) -> Vec<u8> {
        let content = words(&[self.text(text)]);
        self.attribute("Signature", content)
    }

    fn attribute(&mut self, name: &str, content: Vec<u8>) -> Vec<u8> {
        [words(&[self.text(name)]), (content.len() as u32).to_be_bytes().to_vec(), content].concat()
    }

    fn add(&mut self, tag: u8, content: &[u8]) -> u16 {
        self.bytes.push(tag);
        self.bytes.extend(content);
        self.count += 1;
        self.count
    }
}

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

pub fn jar(path: PathBuf, files: &[(&str, Vec<u8>)]) -> PathBuf {
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    for (name, content) in files {
        let (mut entry, config) = archive.new_file(*name).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(content).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

pub fn index(entries: &[PathBuf], release: u32) -> ClassIndex {
    let (class_dirs, test_class_dirs) = Default::default();
    ClassIndex::build(&Classpath {
        class_dirs,
        test_class_dirs,
        entries: entries.to_vec(),
        java_home: java_home(),
        release,
    })
    .unwrap()
}

pub fn index_of(folder: &Path, classes: &[Class]) -> ClassIndex {
    let paths: Vec<String> = classes.iter().map(|class| format!("{}.class", class.name)).collect();
    let files: Vec<_> = paths.iter().zip(classes).map(|(path, class)| (path.as_str(), class.bytes())).collect();
    index(&[jar(folder.join("forged.jar"), &files)], 99)
}
