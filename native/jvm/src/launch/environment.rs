//! Chooses a forked JVM's variables and properties. Those that a JVM needs, and the literals in the build file, keep
//! their values. Each other value may be a secret, and so is replaced by a harmless stand-in text.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::ffi::OsString;

use mockless_project::LlmOptions;

use super::Launch;

/// The plugins put this in place of a value that the build file does not state.
const WITHHELD: &str = "withheld";

/// The plugins give this value to an inherited variable that the build hides from its tests.
const REMOVED: &str = "\0";

/// The JVM would read further arguments from these variables, so we filter those arguments and pass them ourselves.
const OPTION_VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

/// These variables are left out, so that a JVM on Linux cannot open a window.
const DISPLAY_VARIABLES: [&str; 2] = ["DISPLAY", "WAYLAND_DISPLAY"];

/// The variables that keep their values, because a JVM finds its libraries, locale, zone and home folder by them.
const NEEDED_VARIABLES: &str = if cfg!(windows) {
    "SYSTEMROOT SYSTEMDRIVE WINDIR PATH TEMP TMP USERPROFILE TZ"
} else {
    "HOME LANG LANGUAGE LC_ALL LC_CTYPE LC_MESSAGES LC_COLLATE LC_MONETARY LC_NUMERIC LC_TIME LOCPATH LOCALE_ARCHIVE TZ \
     TZDIR LD_LIBRARY_PATH DYLD_LIBRARY_PATH DYLD_FALLBACK_LIBRARY_PATH __CF_USER_TEXT_ENCODING"
};

/// These variables are left out, because the linker, the C library or the launcher would act on a stand-in value.
const SYSTEM_VARIABLES: &str = "LD_* DYLD_* MALLOC_* GLIBC_* GCONV_PATH _JAVA_* JDK_* CLASSPATH FONTCONFIG_*";

/// These properties configure the JDK, and so keep their values. `TestJvm.java` has the same list.
const JDK_SETTINGS: &str = "file.encoding sun.jnu.encoding line.separator user.language user.country user.region \
    user.script user.variant user.timezone java.awt.headless java.locale.providers java.library.path";

/// These properties are left out, because the JDK would act on a stand-in value.
const JDK_PROPERTIES: &str = "java.* javax.* jdk.* sun.* com.sun.* user.* os.* file.* path.separator native.encoding \
    stdout.encoding stderr.encoding stdin.encoding";

/// Inherited arguments of these kinds are dropped, because they can carry any text, even a secret, after a `=`.
const FREE_TEXT_ARGUMENTS: &str = "-javaagent:* -agentlib:* -agentpath:* -XX:Flags* -XX:VMOptionsFile*";

#[derive(Default)]
pub(super) struct Environment {
    /// All of the JVM's environment variables. It inherits none.
    pub variables: BTreeMap<OsString, OsString>,
    /// The test JVM's arguments and properties.
    pub arguments: Vec<String>,
    stated_variables: BTreeSet<String>,
    withheld_properties: BTreeSet<String>,
}

impl Environment {
    pub fn of(launch: &Launch<'_>) -> Environment {
        let test_jvm = &launch.settings.project.test_jvm;
        let stand_in = launch.surroundings.stand_in();
        let key = launch.settings.llm.as_ref().and_then(LlmOptions::key);
        let is_stated = |value: &str| value != WITHHELD && !key.as_ref().is_some_and(|key| key.is_in(value));

        let mut environment = Environment::default();
        for (name, value) in env::vars_os() {
            let is_needed = is_listed(&comparable(&name), NEEDED_VARIABLES);
            environment.add_variable(name, is_needed.then_some(value), &stand_in);
        }
        for (name, value) in &test_jvm.environment {
            if value == REMOVED {
                environment.variables.remove(&OsString::from(name));
            } else if is_stated(value) {
                environment.stated_variables.insert(name.clone());
                environment.add_variable(name.into(), Some(value.into()), &stand_in);
            } else if !is_listed(&comparable(&name.into()), NEEDED_VARIABLES) {
                environment.add_variable(name.into(), None, &stand_in);
            }
        }
        for name in OPTION_VARIABLES {
            let options = match test_jvm.environment.get(name).filter(|value| is_stated(value)) {
                Some(stated) if stated == REMOVED => Vec::new(),
                Some(stated) => split_options(stated),
                None => split_options(&env::var(name).unwrap_or_default()).into_iter().filter_map(withhold).collect(),
            };
            options.into_iter().for_each(|option| environment.add_argument(option, &stand_in));
        }
        let properties = test_jvm.system_properties.iter().map(|(name, value)| format!("-D{name}={value}"));
        for argument in test_jvm.args.iter().cloned().chain(properties) {
            environment.add_argument(argument, &stand_in);
        }
        environment
    }

    /// Returns the arguments that tell the guard which variables and properties a test may depend on.
    pub fn guard_settings(&self) -> [String; 2] {
        let joined = |names: &BTreeSet<String>| Vec::from_iter(names.iter().cloned()).join(",");
        [
            format!("-Dmockless.guard.statedVariables={}", joined(&self.stated_variables)),
            format!("-Dmockless.guard.withheldProperties={}", joined(&self.withheld_properties)),
        ]
    }

    /// Sets a variable, to the stand-in if its value is withheld. Code that only asks whether it is set then acts as it
    /// does in the build.
    fn add_variable(&mut self, name: OsString, value: Option<OsString>, stand_in: &str) {
        let known_as = comparable(&name);
        let is_ours = OPTION_VARIABLES.contains(&&*known_as) || DISPLAY_VARIABLES.contains(&&*known_as);
        // Windows keeps each drive's working folder in a variable such as `=C:`.
        if is_ours || known_as.starts_with('=') || (value.is_none() && is_listed(&known_as, SYSTEM_VARIABLES)) {
            return;
        }
        self.variables.retain(|other, _| !cfg!(windows) || !other.eq_ignore_ascii_case(&name));
        self.variables.insert(name, value.unwrap_or_else(|| stand_in.into()));
    }

    fn add_argument(&mut self, argument: String, stand_in: &str) {
        match property_in(&argument) {
            Some((name, WITHHELD)) => {
                self.withheld_properties.insert(name.to_owned());
                if !is_listed(name, JDK_PROPERTIES) {
                    self.arguments.push(format!("-D{name}={stand_in}"));
                }
            }
            Some((name, _)) => {
                // The last value of a property is the one that counts.
                self.withheld_properties.remove(name);
                self.arguments.push(argument);
            }
            None => self.arguments.push(argument),
        }
    }
}

/// Removes from an inherited JVM argument any value that could be a secret. `None` if the whole argument must go.
fn withhold(argument: String) -> Option<String> {
    match property_in(&argument) {
        Some((name, _)) if !is_listed(name, JDK_SETTINGS) => Some(format!("-D{name}={WITHHELD}")),
        None if argument.contains('=') && is_listed(&argument, FREE_TEXT_ARGUMENTS) => None,
        _ => Some(argument),
    }
}

fn property_in(argument: &str) -> Option<(&str, &str)> {
    argument.strip_prefix("-D")?.split_once('=')
}

/// Returns a variable's name in the form in which to compare it, since Windows ignores its case.
fn comparable(name: &OsString) -> String {
    let name = name.to_string_lossy();
    if cfg!(windows) { name.to_uppercase() } else { name.into_owned() }
}

fn is_listed(name: &str, list: &str) -> bool {
    list.split_whitespace().any(|entry| entry.strip_suffix('*').map_or(entry == name, |start| name.starts_with(start)))
}

/// Splits an options variable as the JVM does: at white space outside quotes, with no escapes.
fn split_options(options: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut quote = None;
    for c in options.chars() {
        match quote {
            Some(open) if c == open => quote = None,
            None if c == '"' || c == '\'' => quote = Some(c),
            None if c.is_whitespace() => words.push(String::new()),
            _ => words.last_mut().into_iter().for_each(|word| word.push(c)),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_variable_keeps_quoted_spaces() {
        assert_eq!(split_options(r#" -ea  -Da="b c" '-Dd=\e' "#), ["-ea", "-Da=b c", r"-Dd=\e"]);
    }

    #[test]
    fn inherited_options_keep_their_flags_and_lose_their_values() {
        let options = "-Xss2m -Duser.language=de -Dtoken=made-up -javaagent:apm.jar=made-up \
            -Djavax.net.ssl.keyStorePassword=made-up";
        let mut environment = Environment::default();
        for option in split_options(options).into_iter().filter_map(withhold) {
            environment.add_argument(option, "stand-in");
        }

        assert_eq!(environment.arguments, ["-Xss2m", "-Duser.language=de", "-Dtoken=stand-in"]);
        assert_eq!(
            environment.guard_settings()[1],
            "-Dmockless.guard.withheldProperties=javax.net.ssl.keyStorePassword,token"
        );
    }
}
