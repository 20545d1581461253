//! The tables of ways to reach a private member by reflection, which a generated test may use only to inject it.

/// The JDK's methods that open a private member.
pub const UNLOCKING_CALLS: &[&str] = &["setAccessible", "trySetAccessible", "privateLookupIn"];
/// The library classes that make [`UNLOCKING_CALLS`] on a test's behalf.
pub const UNLOCKING_CLASSES: &[&str] = &[
    "ReflectionTestUtils",
    "ReflectionUtils",
    "ReflectionSupport",
    "FieldUtils",
    "MethodUtils",
    "FieldSetter",
    "Whitebox",
    "Deencapsulation",
];
/// The prefixes of the methods with which [`UNLOCKING_CLASSES`] reach a private member.
pub const UNLOCKING_VERBS: &[&str] =
    &["read", "write", "invoke", "set", "getField", "getInternal", "make", "tryTo", "new"];
/// The simple names of the annotations that have a container fill a field, or call a method.
pub const INJECTIONS: [&str; 7] =
    ["Autowired", "Inject", "Resource", "Value", "ConfigProperty", "PersistenceContext", "EJB"];
