"""The sandbox: Landlock says which files, and seccomp which system calls. Neither can be undone.

Without Landlock the child has become a user of its own by now, and file modes say which files.
"""

import ctypes
import errno
import fcntl
import os
import termios

import py_landlock as landlock
import pyseccomp as seccomp
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs, get_supported_net, get_supported_scope
from py_landlock.prctl import set_no_new_privs

READ = AccessFs.READ_FILE | AccessFs.READ_DIR
WRITE = (
    AccessFs.WRITE_FILE
    | AccessFs.TRUNCATE
    | AccessFs.MAKE_REG
    | AccessFs.MAKE_DIR
    | AccessFs.REMOVE_FILE
    | AccessFs.REMOVE_DIR
    | AccessFs.REFER
)
CLONE_THREAD = 0x10000
CAPABILITY_VERSION_3 = 0x20080522

# Any call that is not named here or in `_allow_some_uses` fails. So there are no sockets, new
# processes, tracing, shared memory, key rings, io_uring, or changes to a file's attributes.
HARMLESS_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync fdatasync
    ftruncate stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    poll ppoll select pselect6 brk mmap munmap mremap mprotect madvise mbind
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid getppid gettid getuid geteuid getgid getegid getrlimit uname sysinfo getrandom
    exit exit_group
"""
_libc = ctypes.CDLL(None, use_errno=True)


class _Files:
    def __init__(self, readable: dict[str, list[str]]) -> None:
        version = landlock.get_abi_version()
        self._known = int(get_supported_fs(version))
        self._handled = landlock.RulesetAttr(
            self._known, get_supported_net(version), get_supported_scope(version)
        )
        self._grants = [
            *(
                (path, READ if os.path.isdir(path) else AccessFs.READ_FILE)
                for path in readable["whole"]
            ),
            *((path, AccessFs.READ_DIR) for path in readable["listed"]),
            (os.devnull, AccessFs.READ_FILE | AccessFs.WRITE_FILE),
        ]

    def prepare(self, scratch: str) -> None:
        self._ruleset = landlock.create_ruleset(self._handled)
        for path, access in [*self._grants, (scratch, READ | WRITE)]:
            self._grant(path, access)

    def restrict(self) -> None:
        # threadpoolctl, and so scikit-learn, finds the BLAS library in this process's own map.
        # The rule stays in the slot's ruleset, but its file is gone before the next child starts.
        self._grant("/proc/self/maps", AccessFs.READ_FILE)
        landlock.restrict_self(self._ruleset, None)
        os.close(self._ruleset)

    def _grant(self, path: str, access: AccessFs) -> None:
        descriptor = os.open(path, os.O_PATH)
        rule = landlock.PathBeneathAttr(int(access) & self._known, descriptor)
        landlock.add_rule(self._ruleset, rule)
        os.close(descriptor)


class Confinement:
    """Prepared once in the parent, and entered by each child while it has one thread."""

    def __init__(self, readable: dict[str, list[str]] | None) -> None:
        self._files = _Files(readable) if readable else None
        self._filter = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
        self._filter.set_attr(seccomp.Attr.ACT_BADARCH, seccomp.KILL_PROCESS)
        for call in HARMLESS_CALLS.split():
            self._allow(call)
        self._allow_some_uses()

    def prepare_slot(self, scratch: str) -> None:
        """Once in each slot's keeper, since hundreds of rules would slow every child."""
        if self._files:
            self._files.prepare(scratch)

    def enter(self) -> None:
        set_no_new_privs()
        # Under Landlock root keeps its id, since Python may lie in its home, but no privilege.
        header, nothing = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)()
        if _libc.capset(header, nothing) != 0:
            raise OSError(ctypes.get_errno(), "cannot drop capabilities")
        if self._files:
            self._files.restrict()
        for call in ("kill", "tgkill"):
            self._allow(call, seccomp.Arg(0, seccomp.EQ, os.getpid()))
        self._filter.load()

    def _allow(self, call: str, *conditions: seccomp.Arg) -> None:
        self._filter.add_rule(seccomp.ALLOW, call, *conditions)

    def _allow_some_uses(self) -> None:
        self._allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
        # A filter cannot see clone3's flags. This answer makes the C library fall back on clone.
        self._filter.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
        self._allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0))
        # Other commands take locks, or have the kernel signal another process.
        for command in ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL"):
            self._allow("fcntl", seccomp.Arg(1, seccomp.EQ, getattr(fcntl, f"F_{command}")))
        for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.TCGETS):
            self._allow("ioctl", seccomp.Arg(1, seccomp.EQ, request))
        # Before Linux 6.2, Landlock lets a file that is opened only to read be truncated.
        for call, flags in (("open", 1), ("openat", 2)):
            self._allow(call, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
            for mode in (os.O_WRONLY, os.O_RDWR):
                self._allow(call, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
