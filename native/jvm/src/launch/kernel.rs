//! The guard's kernel layer: Landlock for files, seccomp for sockets, processes and signals.

use std::collections::BTreeMap;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::{env, io, thread};

use landlock::{
    ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetStatus, Scope, path_beneath_rules,
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

/// A placeholder in the filter for the JVM's process id, which is known only after the fork. No real id is this large.
const OWN_PID: u32 = 0x7ead_beef;

/// Makes `command` confine itself between fork and exec, and returns the names of the layers that it will have. Each
/// layer is first tried on a throwaway thread. If it works there but not in the child, the launch fails, so a layer is
/// never reported without being in force.
pub(super) fn confine(command: &mut Command, scratch: &Path) -> Vec<String> {
    let mut ruleset = file_rules(scratch).filter(|_| works(|| file_rules(scratch).is_some_and(restrict)));
    let mut filters = call_filters().filter(|filters| works(|| install(filters)));
    let layers = [ruleset.as_ref().map(|_| "landlock"), filters.as_ref().map(|_| "seccomp")];
    let confine_child = move || {
        // SAFETY: plain system calls without pointers.
        let pid = unsafe {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            libc::getpid()
        };
        for instruction in filters.iter_mut().flatten().flatten().filter(|instruction| instruction.k == OWN_PID) {
            instruction.k = pid.cast_unsigned();
        }
        let confined = ruleset.take().is_none_or(restrict) && filters.as_deref().is_none_or(install);
        if confined { Ok(()) } else { Err(io::Error::last_os_error()) }
    };
    // SAFETY: everything was built before the fork; the closure makes system calls, and neither allocates nor locks.
    unsafe { command.pre_exec(confine_child) };
    layers.into_iter().flatten().map(str::to_owned).collect()
}

fn works(layer: impl FnOnce() -> bool + Send) -> bool {
    thread::scope(|scope| scope.spawn(layer).join().unwrap_or(false))
}

/// Allows writes only in the scratch folder, and reads anywhere. An older kernel enforces as much of this as it knows.
fn file_rules(scratch: &Path) -> Option<RulesetCreated> {
    let writes = AccessFs::from_write(ABI::V3);
    let ruleset = Ruleset::default().handle_access(writes).ok()?.scope(Scope::Signal).ok()?.create().ok()?;
    ruleset.add_rules(path_beneath_rules([scratch, Path::new("/dev/null")], writes)).ok()
}

fn restrict(ruleset: RulesetCreated) -> bool {
    ruleset.restrict_self().is_ok_and(|status| status.ruleset != RulesetStatus::NotEnforced)
}

fn install(filters: &[BpfProgram]) -> bool {
    filters.iter().all(|filter| seccompiler::apply_filter(filter).is_ok())
}

fn call_filters() -> Option<Vec<BpfProgram>> {
    let always = [
        libc::SYS_socket,
        libc::SYS_connect,
        libc::SYS_bind,
        libc::SYS_io_uring_setup,
        libc::SYS_ptrace,
        libc::SYS_process_vm_writev,
        libc::SYS_tkill,
        libc::SYS_pidfd_send_signal,
        // Landlock stops `truncate` only from Linux 6.2. The JDK does not need it, as it truncates through descriptors.
        libc::SYS_truncate,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_fork,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_vfork,
    ];
    let mut denied: BTreeMap<_, _> = always.into_iter().map(|call| (call, Vec::new())).collect();
    denied.insert(libc::SYS_clone, when(0, SeccompCmpOp::MaskedEq(libc::CLONE_THREAD as u64), 0)?);
    // Deny datagram socket pairs, which could send to any local socket. The JDK's file channels need stream pairs.
    denied.insert(libc::SYS_socketpair, when(1, SeccompCmpOp::MaskedEq(0xf), libc::SOCK_DGRAM as u64)?);
    for call in [libc::SYS_kill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo] {
        denied.insert(call, when(0, SeccompCmpOp::Ne, OWN_PID.into())?);
    }
    // Pretend that `clone3` is missing, because a filter cannot read its flags. The C library then uses `clone`.
    let missing = BTreeMap::from([(libc::SYS_clone3, Vec::new())]);
    Some(vec![failing_with(libc::EPERM, denied)?, failing_with(libc::ENOSYS, missing)?])
}

fn when(argument: u8, comparison: SeccompCmpOp, value: u64) -> Option<Vec<SeccompRule>> {
    let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value).ok()?;
    Some(vec![SeccompRule::new(vec![condition]).ok()?])
}

fn failing_with(errno: i32, calls: BTreeMap<i64, Vec<SeccompRule>>) -> Option<BpfProgram> {
    let refusal = SeccompAction::Errno(errno.cast_unsigned());
    SeccompFilter::new(calls, SeccompAction::Allow, refusal, env::consts::ARCH.try_into().ok()?).ok()?.try_into().ok()
}
