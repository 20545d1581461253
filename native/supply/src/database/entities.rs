//! Works out how a test makes a valid entity: which properties it needs, what they must be like, and how each is set.

use std::sync::Arc;

use mockless_analysis::Demand;
use mockless_index::ClassIndex;
use mockless_model::{Annotation, ClassInfo, ClassName, FieldInfo, Member, MethodInfo, Origin, Type};
use mockless_search::{Adder, Property, Table};

use super::columns::{Column, is_alike};
use super::makers;
use super::survey::find;

/// The persistence provider fills in a property with one of these annotations, or does not store it.
const NOT_GIVEN: [&str; 10] = [
    "Transient",
    "Version",
    "Formula",
    "Generated",
    "CreationTimestamp",
    "UpdateTimestamp",
    "CreatedDate",
    "LastModifiedDate",
    "GeneratedValue",
    "UuidGenerator",
];
const TO_MANY: [&str; 3] = ["OneToMany", "ManyToMany", "ElementCollection"];
const NOT_NULL: [&str; 5] = ["NotNull", "NotEmpty", "NotBlank", "Id", "EmbeddedId"];
/// The search's dates that start so are in the future, and stay there.
const FUTURE: &str = "2199-.*";

/// A property that a test may give a value.
pub(super) struct Settable {
    pub ty: Type,
    pub property: Property,
    /// Whether it refers to another entity.
    pub is_link: bool,
}

pub(super) struct Entities<'a> {
    pub index: &'a ClassIndex,
    pub package: &'a str,
    pub all: &'a [ClassName],
    pub columns: &'a [Column],
    /// Whether the code under test speaks of a property by this name.
    pub is_mentioned: &'a dyn Fn(&str) -> bool,
}

impl Entities<'_> {
    /// A table for each of the entities, in their order.
    pub fn tables(&self) -> Vec<Table> {
        let classes = self.all.iter().filter_map(|name| self.index.class(name));
        classes.map(|class| self.table(&class)).collect()
    }

    fn table(&self, class: &Arc<ClassInfo>) -> Table {
        let name = self.table_name(class);
        let fields = fields_of(self.index, class);
        let id = fields.iter().find(|it| has_any(&it.annotations, &["Id", "EmbeddedId"]));
        let settable: Vec<Settable> = fields.iter().filter_map(|field| self.settable(class, &name, field)).collect();
        let mut table = Table {
            entity: Some(class.name.clone()),
            id: id.and_then(|field| self.getter(class, field)),
            is_id_generated: id.is_some_and(|field| has_any(&field.annotations, &["GeneratedValue", "UuidGenerator"])),
            adders: fields.iter().filter_map(|field| self.adder(class, field)).collect(),
            parents: fields.iter().flat_map(|field| self.linked(&field.ty, true)).collect(),
            name,
            ..Table::default()
        };
        if !class.flags.is_abstract() && self.index.is_accessible(&class.name, self.package) {
            makers::add_to(&mut table, self, class, &fields, settable);
        }
        table
    }

    /// The name of the table that holds the entity, which may be that of a superclass.
    fn table_name(&self, class: &Arc<ClassInfo>) -> String {
        let stated = |class: &ClassInfo, annotation: &str| find(&class.annotations, annotation)?.text("name");
        let name_of = |class: Arc<ClassInfo>| {
            let name = stated(&class, "Table").or_else(|| stated(&class, "Entity"));
            let name = name.unwrap_or_else(|| class.simple_name().to_owned());
            self.columns.iter().find(|column| is_alike(&column.table, &name)).map(|column| column.table.clone())
        };
        lineage(self.index, class).into_iter().find_map(name_of).unwrap_or_else(|| class.simple_name().to_owned())
    }

    /// The tables that a value of this type refers to, also through an embedded object.
    fn linked(&self, ty: &Type, looks_inside: bool) -> Vec<usize> {
        let Some(class) = ty.class_name().and_then(|name| self.index.class(name)) else { return Vec::new() };
        if looks_inside && find(&class.annotations, "Embeddable").is_some() {
            return fields_of(self.index, &class).iter().flat_map(|field| self.linked(&field.ty, false)).collect();
        }
        Vec::from_iter(self.all.iter().position(|entity| *entity == class.name))
    }

    fn settable(&self, class: &ClassInfo, table: &str, field: &FieldInfo) -> Option<Settable> {
        let annotations = &field.annotations;
        let mapping = ["Column", "JoinColumn"].iter().find_map(|name| find(annotations, name));
        let is_false =
            |it: &Annotation, element: &str| it.literal(element).and_then(|it| it.bits()).is_some_and(|it| it.1 == 0);
        let is_inverse = annotations.iter().any(|it| it.text("mappedBy").is_some());
        let is_read_only = mapping.is_some_and(|it| is_false(it, "insertable"));
        if has_any(annotations, &NOT_GIVEN) || has_any(annotations, &TO_MANY) || is_inverse || is_read_only {
            return None;
        }
        let is_link = !self.linked(&field.ty, false).is_empty();
        let usual = format!("{}{}", field.name, if is_link { "id" } else { "" });
        let column_name = mapping.and_then(|it| it.text("name")).unwrap_or(usual);
        let column = self.columns.iter().find(|it| it.table == table && is_alike(&it.name, &column_name));
        let is_declared_required = has_any(annotations, &NOT_NULL)
            || annotations.iter().any(|it| is_false(it, "nullable") || is_false(it, "optional"));
        let is_embedded = has_any(annotations, &["Embedded"]);
        let is_required =
            field.ty.is_reference() && (is_declared_required || is_embedded || column.is_some_and(Column::is_not_null));
        let is_to_itself = field.ty.class_name().is_some_and(|it| self.index.is_subclass(&class.name, it));
        if field.ty.has_variables() || (is_to_itself && !is_required) {
            return None;
        }
        let mut demands: Vec<Demand> = annotations.iter().filter_map(|it| demand(it, &field.ty)).collect();
        demands.extend(
            column.and_then(Column::length).filter(|_| field.ty == Type::string()).map(|most| Demand::Length(1, most)),
        );
        let is_id = has_any(annotations, &["Id", "EmbeddedId"]);
        let property = Property {
            name: field.name.to_string(),
            is_required,
            is_unique: column.is_some_and(|it| it.is_unique() && !it.is_key()) && !is_id,
            demands,
            parent: None,
        };
        Some(Settable { ty: field.ty.clone(), property, is_link })
    }

    fn getter(&self, class: &ClassInfo, field: &FieldInfo) -> Option<Member> {
        let is_it = |it: &MethodInfo| {
            it.params.is_empty() && it.returns != Type::Void && is_alike(it.name.trim_start_matches("get"), &field.name)
        };
        self.methods(class).into_iter().find(is_it).map(|method| method.member_of(&class.name))
    }

    /// The method that puts an entity into a collection, such as `addPet`.
    fn adder(&self, class: &ClassInfo, field: &FieldInfo) -> Option<Adder> {
        let mapping = ["OneToMany", "ManyToMany"].iter().find_map(|name| find(&field.annotations, name))?;
        let element = field.ty.arguments().last()?;
        let table = *self.linked(element, false).first()?;
        let adds =
            |it: &MethodInfo| it.name.starts_with("add") && matches!(&it.params[..], [only] if only.ty == *element);
        let method = self.methods(class).into_iter().find(adds).map(|method| method.member_of(&class.name));
        let cascades =
            mapping.all("cascade").iter().filter_map(|it| it.text()).any(|it| it == "ALL" || it == "PERSIST");
        let is_inverse = mapping.text("mappedBy").is_some();
        let owns = cascades && !is_inverse && mapping.local() == "OneToMany";
        Some(Adder { table, method: method.filter(|_| !is_inverse), cascades, owns })
    }

    /// The instance methods that a test can call.
    pub fn methods(&self, class: &ClassInfo) -> Vec<MethodInfo> {
        let mut methods = self.index.methods(&class.generic_type());
        methods.retain(|it| {
            let flags = it.info.flags;
            !flags.is_static()
                && !flags.is_protected()
                && flags.is_visible(&it.declarer, self.package)
                && !it.info.deprecated
        });
        methods.into_iter().map(|it| it.info).collect()
    }
}

fn lineage(index: &ClassIndex, class: &Arc<ClassInfo>) -> Vec<Arc<ClassInfo>> {
    let parent = |class: &Arc<ClassInfo>| index.class(class.superclass.as_ref()?.class_name()?);
    std::iter::successors(Some(class.clone()), parent).take_while(|it| it.origin != Origin::Jdk).collect()
}

/// The stored fields of a class, its superclasses' first. Each also has the annotations of its getter.
pub(super) fn fields_of(index: &ClassIndex, class: &Arc<ClassInfo>) -> Vec<FieldInfo> {
    const TRANSIENT: u16 = 0x80;
    let mut fields = Vec::new();
    for owner in lineage(index, class).iter().rev() {
        for field in owner.fields.iter().filter(|it| !it.flags.is_static() && it.flags.0 & TRANSIENT == 0) {
            let mut field = field.clone();
            let is_getter = |it: &&MethodInfo| {
                let property = it.name.strip_prefix("get").or_else(|| it.name.strip_prefix("is"));
                it.params.is_empty() && property.is_some_and(|property| is_alike(property, &field.name))
            };
            let of_getter = owner.methods.iter().find(is_getter).map(|it| it.annotations.clone());
            // Lombok's `@Generated` is about the getter's code, where Hibernate's is about the value.
            field.annotations.extend(of_getter.into_iter().flatten().filter(|it| !it.is("lombok/Generated")));
            fields.push(field);
        }
    }
    fields
}

pub(super) fn has_any(annotations: &[Annotation], names: &[&str]) -> bool {
    annotations.iter().any(|it| names.contains(&it.local()))
}

/// What an annotation of Bean Validation demands of a value of this type.
fn demand(annotation: &Annotation, ty: &Type) -> Option<Demand> {
    let number = |element: &str| Some(annotation.literal(element)?.bits()?.1);
    let (least, most) = (number("min").unwrap_or(0), number("max").unwrap_or(i64::MAX));
    Some(match annotation.local() {
        "Pattern" => Demand::Pattern(annotation.text("regexp")?),
        "Email" => Demand::Email,
        "Size" | "Length" => Demand::Length(least, most),
        "Range" => Demand::Range(least, most),
        "Min" => Demand::Range(number("value")?, i64::MAX),
        "Max" => Demand::Range(i64::MIN, number("value")?),
        "Negative" => Demand::Range(i64::MIN, -1),
        "Digits" if *ty == Type::string() => Demand::Pattern(format!("[0-9]{{{}}}", number("integer")?)),
        "Future" | "FutureOrPresent" => Demand::Pattern(FUTURE.to_owned()),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use mockless_index::fixtures::Fixture;
    use mockless_model::Piece;

    use super::*;

    /// Returns the table of the class `p.Room`, which is declared by `room`.
    fn table_of(room: &str, columns: &[&str]) -> Table {
        let annotation = |declaration: &str| format!("package jakarta.persistence; public @interface {declaration}");
        let mut sources = ["Entity {}", "Id {}", "GeneratedValue {}", "Size { int max(); }"].map(annotation).to_vec();
        sources.push("package lombok; public @interface Generated {}".to_owned());
        sources.push(format!("package p; import jakarta.persistence.*; @Entity public class Room {{ {room} }}"));
        let fixture = Fixture::compile(&sources.iter().map(String::as_str).collect::<Vec<_>>());
        let columns: Vec<Column> = columns.iter().filter_map(|line| Column::parse(line)).collect();
        let (index, all) = (&*fixture.index, &[ClassName::new("p/Room")]);
        Entities { index, package: "p", all, columns: &columns, is_mentioned: &|_| false }.tables().remove(0)
    }

    fn text_of(table: &Table) -> String {
        let pieces = table.maker.iter().flat_map(|maker| &maker.body.0);
        pieces.map(|piece| if let Piece::Text(text) = piece { text.as_str() } else { "Room" }).collect()
    }

    #[test]
    fn a_bean_gets_its_properties_within_their_columns_but_no_generated_id() {
        let room = "@Id @GeneratedValue Long id; String doorCode;
            public Long getId() { return id; } public void setId(Long id) {} public void setDoorCode(String code) {}";

        let table = table_of(room, &["ROOM\tDOOR_CODE\t12\t4\tRU\t"]);

        assert_eq!(text_of(&table), "Room room = new Room();\nroom.setDoorCode(doorCode);\nreturn room;");
        let code = &table.properties[0];
        assert!(table.is_id_generated && code.is_required && code.is_unique);
        assert_eq!(code.demands, [Demand::Length(1, 4)]);
    }

    #[test]
    fn a_property_with_a_getter_by_lombok_is_set_like_any_other() {
        let room = "int beds; @lombok.Generated public int getBeds() { return beds; } public void setBeds(int beds) {}";

        assert_eq!(text_of(&table_of(room, &[])), "Room room = new Room();\nroom.setBeds(beds);\nreturn room;");
    }

    #[test]
    fn a_constructor_that_takes_the_generated_id_is_given_none() {
        let table = table_of("@Id @GeneratedValue Long id; int beds; public Room(Long id, int beds) {}", &[]);

        assert_eq!(text_of(&table), "return new Room(null, beds);");
    }
}
