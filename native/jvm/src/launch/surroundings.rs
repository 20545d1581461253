//! The surroundings of a JVM, which are varied to expose tests that depend on them: locale, time zone, charset, date,
//! platform, paths and identity hashes.

const HOUR: i64 = 3_600_000;
const DAY: i64 = 24 * HOUR;

/// Turkish has its own case rules, German and French their own separators, and Egyptian Arabic its own digits.
const LOCALES: [(&str, &str); 4] = [("tr", "TR"), ("de", "DE"), ("ar", "EG"), ("fr", "FR")];
const ZONES: [&str; 4] = ["Pacific/Chatham", "America/St_Johns", "Asia/Kathmandu", "Pacific/Pago_Pago"];
const CHARSETS: [&str; 3] = ["ISO-8859-1", "UTF-8", "US-ASCII"];
/// HotSpot's other ways to make identity hashes: random, counting and by address. Its default repeats from run to run.
const HASH_MODES: [u8; 3] = [0, 3, 1];

/// One set of surroundings. The default is that of the build itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Surroundings {
    variation: Option<usize>,
}

impl Surroundings {
    /// Returns surroundings that differ in every respect from `varied(n + 1)`. The date is always over a year ahead.
    pub fn varied(n: usize) -> Surroundings {
        Surroundings { variation: Some(n) }
    }

    pub(super) fn jvm_args(self) -> Vec<String> {
        let Some(n) = self.variation else { return Vec::new() };
        let (language, country) = LOCALES[n % LOCALES.len()];
        // This offset changes every field of a date, even the day of the week and the half of the day.
        let offset = (n as i64 % 16 + 1) * (407 * DAY + 11 * HOUR + 1_037_000);
        vec![
            format!("-Duser.language={language}"),
            format!("-Duser.country={country}"),
            format!("-Duser.timezone={}", ZONES[n % ZONES.len()]),
            format!("-Dfile.encoding={}", CHARSETS[n % CHARSETS.len()]),
            format!("-Dmockless.guard.clockOffset={offset}"),
            format!("-Dmockless.guard.otherPlatform={}", n % 2 == 0),
            "-XX:+UnlockExperimentalVMOptions".to_owned(),
            format!("-XX:hashCode={}", HASH_MODES[n % HASH_MODES.len()]),
        ]
    }

    /// The text that replaces a possible secret. It varies, also in length, so that a test which depends on it fails.
    pub(super) fn stand_in(self) -> String {
        self.variation.map_or_else(|| "withheld".to_owned(), |n| format!("{n}-withheld{}", "-".repeat(n % 8)))
    }

    /// Whether the scratch folder is in the system's temporary folder, as it is when the build runs the tests.
    pub(super) fn uses_the_system_temp(self) -> bool {
        self.variation.is_some_and(|n| n % 3 == 2)
    }

    /// Returns a part of the scratch folder's name, which varies the length of that otherwise random name.
    pub(super) fn scratch_infix(self) -> String {
        self.variation.map_or_else(String::new, |n| "v".repeat(n % 8 + 1))
    }
}
