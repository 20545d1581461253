//! The grammar's node kinds and field names, as enums that a `match` can use.

use once_cell::sync::Lazy;
use serde::{Deserialize, Serialize};
use tree_sitter::Language;

macro_rules! named_enum {
    ($name:ident { $($variant:ident = $($spelling:literal)|+),* $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum $name { Other, $($variant),* }

        impl $name {
            fn from_grammar(spelling: &str) -> Self {
                match spelling { $($($spelling)|+ => Self::$variant,)* _ => Self::Other }
            }
        }
    };
}

named_enum!(Kind {
    Package = "package_declaration", Import = "import_declaration", Asterisk = "asterisk",
    ClassDecl = "class_declaration" | "interface_declaration" | "enum_declaration" | "record_declaration"
        | "annotation_type_declaration",
    ClassBody = "class_body" | "interface_body" | "enum_body" | "annotation_type_body",
    EnumMembers = "enum_body_declarations", EnumConstant = "enum_constant",
    FieldDecl = "field_declaration" | "constant_declaration", Method = "method_declaration",
    Constructor = "constructor_declaration" | "compact_constructor_declaration", StaticInit = "static_initializer",
    Modifiers = "modifiers", Annotation = "annotation" | "marker_annotation", Pair = "element_value_pair",
    TypeParams = "type_parameters", TypeParam = "type_parameter", TypeBound = "type_bound", Throws = "throws",
    Params = "formal_parameters" | "inferred_parameters", Param = "formal_parameter", Spread = "spread_parameter",
    Declarator = "variable_declarator", LocalDecl = "local_variable_declaration",
    Block = "block" | "constructor_body", ExprStmt = "expression_statement", Labeled = "labeled_statement",
    If = "if_statement", While = "while_statement", Do = "do_statement", For = "for_statement",
    ForEach = "enhanced_for_statement", Assert = "assert_statement", Break = "break_statement",
    Continue = "continue_statement", Return = "return_statement", Yield = "yield_statement", Throw = "throw_statement",
    Synchronized = "synchronized_statement", Try = "try_statement" | "try_with_resources_statement",
    Resources = "resource_specification", Resource = "resource", Catch = "catch_clause",
    CatchParam = "catch_formal_parameter", CatchType = "catch_type", Finally = "finally_clause",
    Switch = "switch_expression", SwitchBlock = "switch_block", SwitchGroup = "switch_block_statement_group",
    SwitchRule = "switch_rule", SwitchLabel = "switch_label", Guard = "guard",
    TypePattern = "type_pattern" | "record_pattern_component", RecordPattern = "record_pattern",
    ConstructorCall = "explicit_constructor_invocation", Call = "method_invocation", New = "object_creation_expression",
    Arguments = "argument_list", FieldAccess = "field_access", ArrayAccess = "array_access",
    NewArray = "array_creation_expression", ArrayInit = "array_initializer", Dimensions = "dimensions",
    DimensionExpr = "dimensions_expr", Assign = "assignment_expression", Binary = "binary_expression",
    Unary = "unary_expression", Update = "update_expression", Ternary = "ternary_expression",
    InstanceOf = "instanceof_expression", Cast = "cast_expression", Lambda = "lambda_expression",
    MethodRef = "method_reference", Parens = "parenthesized_expression", ClassLiteral = "class_literal",
    This = "this", Super = "super", Name = "identifier", ScopedName = "scoped_identifier",
    Integer = "decimal_integer_literal" | "hex_integer_literal" | "octal_integer_literal" | "binary_integer_literal",
    Floating = "decimal_floating_point_literal" | "hex_floating_point_literal", True = "true", False = "false",
    Char = "character_literal", Str = "string_literal", Null = "null_literal",
    TypeName = "type_identifier", ScopedType = "scoped_type_identifier", GenericType = "generic_type",
    ArrayType = "array_type", AnnotatedType = "annotated_type", TypeArgs = "type_arguments", Wildcard = "wildcard",
    PrimitiveType = "integral_type" | "floating_point_type" | "boolean_type" | "void_type",
    Comment = "line_comment" | "block_comment", Token = "", Opaque = "(opaque)",
});

named_enum!(Role {
    Alternative = "alternative", Arguments = "arguments", Array = "array", Body = "body", Condition = "condition",
    Consequence = "consequence", Constructor = "constructor", Dimensions = "dimensions", Element = "element",
    Field = "field", Init = "init", Key = "key", Left = "left", Name = "name", Object = "object", Operand = "operand",
    Operator = "operator", Parameters = "parameters", Resources = "resources", Right = "right",
    Superclass = "superclass", Type = "type", Update = "update", Value = "value",
});

impl Kind {
    pub fn is_type(self) -> bool {
        use Kind::*;
        matches!(self, TypeName | ScopedType | GenericType | ArrayType | AnnotatedType | PrimitiveType | Wildcard)
    }

    pub fn is_literal(self) -> bool {
        use Kind::*;
        matches!(self, Integer | Floating | True | False | Char | Str | Null)
    }

    /// A `switch` counts as a statement, though it may be an expression.
    pub fn is_statement(self) -> bool {
        use Kind::*;
        self.is_loop()
            || matches!(self, LocalDecl | Block | ExprStmt | Labeled | If | Assert | Break | Continue | Return | Yield)
            || matches!(self, Throw | Synchronized | Try | Switch | ConstructorCall)
    }

    pub fn is_loop(self) -> bool {
        matches!(self, Kind::While | Kind::Do | Kind::For | Kind::ForEach)
    }

    pub fn is_callable(self) -> bool {
        matches!(self, Kind::Method | Kind::Constructor)
    }
}

/// The Java grammar, with its numeric ids translated once.
pub(super) struct Grammar {
    pub language: Language,
    kinds: Vec<Kind>,
    roles: Vec<Role>,
}

pub(super) static GRAMMAR: Lazy<Grammar> = Lazy::new(|| {
    let language = Language::new(tree_sitter_java::LANGUAGE);
    let kind = |id| match language.node_kind_for_id(id) {
        Some(spelling) if language.node_kind_is_named(id) => Kind::from_grammar(spelling),
        _ => Kind::Token,
    };
    let kinds = (0..language.node_kind_count() as u16).map(kind).collect();
    let role = |id| language.field_name_for_id(id).map_or(Role::Other, Role::from_grammar);
    let roles = (0..=language.field_count() as u16).map(role).collect();
    Grammar { language, kinds, roles }
});

impl Grammar {
    pub fn kind(&self, id: u16) -> Kind {
        self.kinds.get(usize::from(id)).copied().unwrap_or(Kind::Other)
    }

    pub fn role(&self, id: u16) -> Role {
        self.roles.get(usize::from(id)).copied().unwrap_or(Role::Other)
    }
}
