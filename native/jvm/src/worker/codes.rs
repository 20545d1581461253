//! Every code in the frames between the engine and a worker. A code is one byte, the position of its variant.
//! `Codes.java` has the same enums and says what they mean, and the test below compares the two files.

pub(crate) trait Code: Copy + 'static {
    const ALL: &'static [Self];

    fn byte(self) -> u8;
}

macro_rules! codes {
    ($($name:ident { $($variant:ident),* $(,)? })*) => {
        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub(crate) enum $name { $($variant),* }

            impl Code for $name {
                const ALL: &'static [Self] = &[$($name::$variant),*];

                fn byte(self) -> u8 {
                    self as u8
                }
            }
        )*

        #[cfg(test)]
        const NAMES: &[&[&str]] = &[$(&[stringify!($name), $(stringify!($variant)),*]),*];
    };
}

codes! {
    Command {
        Open, Load, AddClasses, Run, Discard, Score, FindMutants, TryMutants, CountMutants, IsWorn, ListTests,
        RunTest, DiscardTests, SetFixture, TryDatabase, Outline, Mark, Revert, BranchProbes,
    }
    Status { Done, Failed }
    Progress { Result, Finished, Hung }
    Scope { Search, Confirm, Varied, Mutants, Recording, Reverted }
    Detail { Coverage, Operands, Values, Crash }
    CrashKind { None, Null, Index, Cast, Arithmetic, ConcurrentModification, StackOverflow, EndlessLoop }
    Ending { Returned, Threw, Invalid, OverBudget, Blocked, ChangedStaticState, Unlinkable }
    TestEnding { Passed, Failed, OverBudget, Blocked }
    OperationKind {
        Construct, CallStatic, Call, GetStatic, GetField, SetField, Value, Cast, ArrayOf, ArrayOfLength, ListOf, SetOf,
        LambdaNothing, LambdaConstant, LambdaFirstParameter, Inherited, Each,
    }
    MistakeKind {
        EmptiedBody, ReturnedInput, SwappedArguments, DroppedCall, DroppedAssignment, Sibling, DroppedCondition,
        EarlyExit,
    }
    OperandKind { Integers, Reals, Texts, Part, Pattern }
    Tag { Null, Boolean, Byte, Char, Short, Int, Long, Float, Double, String, Class, Bytes, Chars, Variable }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_worker_has_the_same_codes_in_the_same_order() {
        let java = include_str!("../../../../jvm/fork/src/main/java/dev/mocklesstester/fork/wire/Codes.java");
        let code: String = java.lines().filter(|line| !line.trim_start().starts_with(['/', '*'])).collect();
        let spelling = |name: &str| name.replace('_', "").to_lowercase();
        let names_in = |declaration: &str| -> Vec<String> {
            declaration.split('}').next().unwrap().split(['{', ',']).map(|name| spelling(name.trim())).collect()
        };

        let theirs: Vec<_> = code.split("public enum ").skip(1).map(names_in).collect();

        let ours = super::NAMES.iter().map(|names| names.iter().map(|name| spelling(name)).collect::<Vec<_>>());
        assert_eq!(ours.collect::<Vec<_>>(), theirs);
    }
}
