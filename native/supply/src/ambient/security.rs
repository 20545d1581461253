//! Signs a user in to Spring Security's holder, with a principal of the type that the code expects.

use mockless_index::ClassIndex;
use mockless_model::{Block, BlockParam, ClassName, Literal, Origin, Type};
use mockless_search::{Ambient, Chain, Subject};

use super::{block, block_op, clean_up, contexts, library_op, state_in};
use crate::call_graph::{CallGraph, Reached};

pub(super) const HOLDER: &str = "org/springframework/security/core/context/SecurityContextHolder";
const CONTEXT: &str = "org/springframework/security/core/context/SecurityContext";
const AUTHENTICATION: &str = "org/springframework/security/core/Authentication";
const AUTHORITIES: &str = "org/springframework/security/core/authority/AuthorityUtils";
const TOKEN: &str = "org/springframework/security/authentication/UsernamePasswordAuthenticationToken";
const ANONYMOUS_TOKEN: &str = "org/springframework/security/authentication/AnonymousAuthenticationToken";
const USER_DETAILS: &str = "org/springframework/security/core/userdetails/UserDetails";
const USER: &str = "org/springframework/security/core/userdetails/User";
const JWT: &str = "org/springframework/security/oauth2/jwt/Jwt";
const JWT_TOKEN: &str = "org/springframework/security/oauth2/server/resource/authentication/JwtAuthenticationToken";
const MOST_PRINCIPAL_TYPES: usize = 3;

pub(super) fn signed_in_user(subject: &mut Subject, graph: &CallGraph) -> Option<Ambient> {
    let (index, injected) = (subject.index, injected_principals(subject));
    let mut state = match contexts::in_holder(graph, HOLDER) {
        Some(state) => state,
        None if !injected.is_empty() => state_in(&ClassName::new(HOLDER), true),
        None => return None,
    };
    // `getContext` is called in order to sign someone in, too.
    let uses = |names: &[&str]| {
        graph.leading_to(|it| {
            names.iter().any(|name| it.calls(CONTEXT, |own| own == *name) || it.calls(HOLDER, |own| own == *name))
        })
    };
    state.readers = uses(&["getAuthentication", "clearContext"]);
    state.readers.extend(injected.iter().map(|(method, _)| method.clone()));
    state.writers = uses(&["setAuthentication", "setContext", "clearContext"]);

    let mut expected: Vec<Type> = injected.into_iter().map(|(_, ty)| ty).collect();
    expected.extend(expected_types(index, graph));
    expected.retain(|ty| ty.class_name().is_some_and(|class| index.is_accessible(class, subject.target.package())));
    let writer = SignIn { index, roles: roles(graph), claims: claims(graph) };
    let mut blocks: Vec<Block> = Vec::new();
    for block in expected.iter().chain([&Type::string()]).map(|ty| writer.block_for(ty)) {
        if !blocks.contains(&block) && blocks.len() <= MOST_PRINCIPAL_TYPES {
            blocks.push(block);
        }
    }
    for block in blocks.into_iter().filter(|_| !state.readers.is_empty()) {
        subject.block_values.push((block.clone(), block.params.iter().map(|param| writer.values_of(param)).collect()));
        state.setters.push(Chain::of(vec![block_op(block)]));
    }
    let name = [(HOLDER, "getContext"), (CONTEXT, "getAuthentication"), (AUTHENTICATION, "getName")];
    let name: Option<Vec<_>> = name.iter().map(|(class, method)| library_op(index, class, method, 0)).collect();
    state.getters.extend(name.map(Chain::of));
    state.ways_back.push(clean_up("clearSecurityContext", &format!("#{HOLDER}#.clearContext();")));
    Some(state)
}

/// The target's methods that Spring MVC gives the principal, each with the type that it wants.
fn injected_principals(subject: &Subject) -> Vec<(mockless_model::Member, Type)> {
    let (Some(class), mut found) = (subject.index.class(&subject.target), Vec::new()) else { return Vec::new() };
    for method in &class.methods {
        for param in &method.params {
            if param.annotations.iter().any(|it| it.local() == "AuthenticationPrincipal") {
                found.push((method.member_of(&class.name), param.ty.clone()));
            }
        }
    }
    found
}

/// The types to which the project's code may cast the principal or the authentication, the likeliest first.
fn expected_types(index: &ClassIndex, graph: &CallGraph) -> Vec<Type> {
    let is_a = |ty: &Type, ancestor: &str| index.is_assignable(&ty.erased(), &Type::class(ancestor));
    let asks = |method: &Reached, name: &str| method.code.calls.iter().any(|call| &*call.name == name);
    let (mut sure, mut possible) = (Vec::new(), Vec::new());
    for method in graph.methods.iter().filter(|method| method.is_own) {
        for ty in &method.code.casts {
            let Some(class) = ty.class_name().and_then(|name| index.class(name)) else { continue };
            let is_sure = is_a(ty, USER_DETAILS) || is_a(ty, AUTHENTICATION) || ty.is_class(JWT);
            // A loop over the authorities casts each of them, and a list casts its elements.
            let is_other = class.name.package().starts_with("org/springframework/security/core")
                || (class.origin == Origin::Jdk && ty.unboxed().is_none());
            if is_sure
                && !ty.is_class(AUTHENTICATION)
                && (asks(method, "getPrincipal") || asks(method, "getAuthentication"))
            {
                sure.push(ty.clone());
            } else if class.type_params.is_empty()
                && ((is_sure && is_a(ty, USER_DETAILS)) || (!is_other && asks(method, "getPrincipal")))
            {
                possible.push(ty.clone());
            }
        }
    }
    sure.sort_by_key(|ty| ty.is_class(ANONYMOUS_TOKEN));
    let is_only_anonymous = sure.iter().all(|ty| ty.is_class(ANONYMOUS_TOKEN));
    if is_only_anonymous { [possible, vec![Type::string()], sure].concat() } else { sure }
}

/// The authorities to try. There are none if the project's code does not look at them.
fn roles(graph: &CallGraph) -> Vec<Literal> {
    let is_asking = |method: &Reached| {
        method
            .code
            .calls
            .iter()
            .any(|call| &*call.name == "getAuthorities" && &*method.code.member.name != "getAuthorities")
    };
    if !graph.methods.iter().any(|method| method.is_own && is_asking(method)) {
        return Vec::new();
    }
    let words = graph.methods.iter().filter(|method| method.is_own).flat_map(Reached::words);
    let is_role =
        |word: &String| ["ROLE_", "SCOPE_"].iter().any(|start| word.len() > start.len() && word.starts_with(start));
    let mut roles: Vec<Literal> = Vec::new();
    for role in ["ROLE_USER".to_owned()].into_iter().chain(words.filter(is_role)).map(|word| Literal::string(&word)) {
        if !roles.contains(&role) {
            roles.push(role);
        }
    }
    roles
}

/// The names that the project's code may look up among a token's claims.
fn claims(graph: &CallGraph) -> Vec<Literal> {
    let readers = graph.callers_of(JWT, |name| name.starts_with("getClaim")).filter(|method| method.is_own);
    readers.flat_map(Reached::words).map(|word| Literal::string(&word)).collect()
}

struct SignIn<'a> {
    index: &'a ClassIndex,
    roles: Vec<Literal>,
    claims: Vec<Literal>,
}

impl SignIn<'_> {
    /// The block that signs in a user whose principal, or whose authentication, has this type.
    fn block_for(&self, ty: &Type) -> Block {
        let text = |name: &str| BlockParam { name: name.to_owned(), ty: Type::string(), original: None };
        let own = |name: &str| BlockParam { ty: ty.clone(), ..text(name) };
        let is_a = |ancestor: &str| self.index.is_assignable(ty, &Type::class(ancestor));
        let (role, granted) = match self.roles.is_empty() {
            true => (Vec::new(), format!("#{AUTHORITIES}#.NO_AUTHORITIES")),
            false => (vec![text("authority")], format!("#{AUTHORITIES}#.createAuthorityList(authority)")),
        };
        let token = |principal: &str, granted: &str| format!("new #{TOKEN}#({principal}, null, {granted})");
        if ty.is_class(ANONYMOUS_TOKEN) {
            let granted = format!("#{AUTHORITIES}#.createAuthorityList(\"ROLE_ANONYMOUS\")");
            let token = format!("new #{ANONYMOUS_TOKEN}#(\"key\", \"anonymousUser\", {granted})");
            return block("visitAnonymously", &authenticating(&token));
        }
        let (params, body) = if ty.is_class(JWT) || ty.is_class(JWT_TOKEN) {
            let (claim, adds_claim) = match self.claims.is_empty() {
                true => (Vec::new(), ""),
                false => (vec![text("claim"), text("value")], ".claim(claim, value)"),
            };
            let jwt = format!(
                "#{JWT}# jwt = #{JWT}#.withTokenValue(\"token\").header(\"alg\", \"none\").subject(username){adds_claim}.build();\n"
            );
            let has_own_token = self.index.class(&ClassName::new(JWT_TOKEN)).is_some();
            let token =
                if has_own_token { format!("new #{JWT_TOKEN}#(jwt, {granted})") } else { token("jwt", &granted) };
            ([vec![text("username")], claim, role].concat(), jwt + &authenticating(&token))
        } else if ty.is_class(USER_DETAILS) || ty.is_class(USER) {
            let user = format!("#{USER_DETAILS}# user = new #{USER}#(username, \"password\", {granted});\n");
            ([vec![text("username")], role].concat(), user + &authenticating(&token("user", "user.getAuthorities()")))
        } else if *ty == Type::string() || self.index.is_assignable(&Type::class(TOKEN), ty) {
            ([vec![text("username")], role].concat(), authenticating(&token("username", &granted)))
        } else if is_a(AUTHENTICATION) {
            (vec![own("authentication")], format!("#{HOLDER}#.getContext().setAuthentication(authentication);"))
        } else if is_a(USER_DETAILS) {
            (vec![own("user")], authenticating(&token("user", "user.getAuthorities()")))
        } else {
            let name = if ty.unboxed().is_some() { "userId" } else { "user" };
            ([vec![own(name)], role].concat(), authenticating(&token(name, &granted)))
        };
        Block { params, ..block("signIn", &body) }
    }

    fn values_of(&self, param: &BlockParam) -> Vec<Literal> {
        match param.name.as_str() {
            "authority" => self.roles.clone(),
            "claim" => self.claims.clone(),
            _ => Vec::new(),
        }
    }
}

fn authenticating(token: &str) -> String {
    format!(
        "#{AUTHENTICATION}# authentication =\n        {token};\n#{HOLDER}#.getContext().setAuthentication(authentication);"
    )
}
