#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The command line and results of "run.sh vm", on a prebuilt kernel with a stand-in suite.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=scripts/debian.sh
. "$top/scripts/debian.sh"

export TMPDIR="$tmp/scratch"
mkdir "$TMPDIR" "$tmp/suite"
cd "$tmp" || exit

vm()
{
	run "$top/run.sh" vm --suite "$tmp/suite" "$@"
}

# suite_is: the stand-in's run.sh comes from standard input.
suite_is()
{
	{ echo '#!/bin/sh' && cat; } >"$tmp/suite/run.sh"
	chmod +x "$tmp/suite/run.sh"
}

# ends STATUS REGEX
ends()
{
	exits "$1" && says "$err" "$2"
}

# refused REGEX OPTION...
refused()
{
	message=$1
	shift
	vm "$@"
	ends 2 "$message" && same "$(cat "$out")" ''
}

vm --help
check "--help lists every machine" same "$(sed -n '/^Machines/,/^$/p' "$out" | grep -c '^  ')" \
	"$(grep -c '^[a-z]' "$top/vm/machines")"
check "and marks the modelled ones" says "$out" '^  zen4 +\* AMD'

echo 'not a kernel' >image
check "an unknown machine" refused "no machine 'm1'.* alderlake " --machine m1
check "an unknown option" refused 'unknown option --only.* after --' --only x
check "a missing value" refused '--machine needs a value' --machine
check "a missing image" refused "'bzImage' is not a readable image" --kernel bzImage
check "a directory that is no kernel" refused 'not a kernel source tree' --tree .
check "two kernels" refused 'not both' --tree . --kernel 6.1
check "a modelled machine with an image" refused 'zen4 is a modelled' --machine zen4 --kernel image
check "or with one of Debian's" refused 'is prebuilt' --machine zen4 --kernel 6.12-rt
check "a rough PMU that is not modelled" refused 'is for a modelled PMU' --rough
check "a seed that is no number" refused "takes a seed.* not '-1'" --machine zen4 --rough=-1
check "gdb for a nested guest" refused 'cannot reach' --machine kvm-arm64 --gdb
check "too many CPUs" refused '1 to 64' --cpus 65
check "a missing file for the guest" refused "cannot read the file 'no'" -- --require cgroup,@no
check "several machines with nowhere for their logs" refused 'need --logs' --machine x86,i386
check "a wrong one among them" refused "no machine 'm1'" --machine x86,m1 --logs logs
check "a list that names none" refused 'names no machine' --machine , --logs logs
check "no jobs" refused '--jobs takes a number' --jobs 0
check "a shell with a command" refused 'takes no --command' --shell --command true
check "a suite with no run.sh" refused 'has no run.sh'
echo true | suite_is
cp /bin/true suite/perf_probe_test
check "a suite that needs libraries" refused 'perf_probe_test is linked dynamically.*-static'
check "or is for another machine" refused 'perf_probe_test is for x86_64.* s390' --machine s390x
: >suite/perf_probe_test
check "or has an empty program" refused 'perf_probe_test is missing or empty'
rm suite/perf_probe_test
check "a busybox that needs libraries" refused 'linked dynamically' --busybox /bin/true
{ head -c 56 /dev/zero && printf 'ARM\144'; } >Image
gzip -k Image
for file in Image Image.gz; do
	check "an $file for Arm" refused 'is for arm64.*give --machine biglittle' --kernel $file
done
run env TMPDIR="$tmp/none" "$top/run.sh" vm
check "a TMPDIR that is not there" ends 125 "TMPDIR is '$tmp/none'"

mkdir path
for tool in /usr/bin/*; do
	case $tool in */qemu-*) ;; *) echo "$tool" ;; esac
done | xargs -d '\n' ln -s -t path
run env PATH="$tmp/path" "$top/run.sh" vm --machine biglittle
check "a missing component is named" ends 125 'qemu-system-aarch64.*apt-get install qemu-system-arm'
run env PATH="$tmp/path" "$top/run.sh" vm --machine all --logs untested
check "machines that cannot run do not pass" exits 125
check "and say why; all leaves out host, and the one that must fail" \
	same "$(grep -c ' untested  *missing qemu' "$out")" $(($(grep -c '^[a-z]' "$top/vm/machines") - 2))

# No test runs a guest under KVM: this QEMU only writes down what it was asked.
printf '#!/bin/sh\necho "$*" >%s\n' "$tmp/asked" >path/qemu-system-x86_64
chmod +x path/qemu-system-x86_64
for device in "$tmp/none" /dev/null; do
	run env PATH="$tmp/path" PERF_PROBE_KVM="$device" "$top/run.sh" vm --machine host --suite suite
	[ "$device" = /dev/null ] || check "host is refused without KVM" ends 125 "needs KVM.* no $device"
done
check "with it, host asks for this CPU and no network" says asked '^-accel kvm .*-cpu host .*-nic none'

vm --kernel image
check "a kernel that does not boot gets no verdict" ends 125 'did not boot'

suite_is <<'END'
echo "$PERF_PROBE_MACHINE, $(nproc) CPUs, $(grep -o extra_word /proc/cmdline)"
echo "$2"
cat "${3#--known=}" "${5#cgroup,@}" "$PERF_PROBE_KNOWN" /etc/overlaid
grep -h ^CONFIG_PERF_EVENTS= /boot/config-"$(uname -r)"
cat /proc/sys/kernel/perf_event_paranoid
grep -ow -e ^cgroup2 -e ^tracefs /proc/mounts
ls /sys/bus/pci/devices/*:1f.0/config
echo '# again: ./run.sh --only a_case'
echo 'the table' >&2
END
mkdir -p files/etc
for name in 'known list' required from_env files/etc/overlaid; do echo "$name" >"$name"; done
export PERF_PROBE_KNOWN=from_env
vm --cpus=3 --append extra_word --files files --log kernel.log \
	--qemu '-device pci-testdev,addr=1f' --busybox "$(command -v busybox)" -- \
	--only "it's \$a  *\\" --known='known list' --require cgroup,@required
unset PERF_PROBE_KNOWN
check "a pass is 0" exits 0
check "the way to run a case again leads to the same guest" says "$out" \
	"^# again: ./run.sh vm --machine x86 .*--cpus 3 .*--files $tmp/files .* -- --only a_case\$"
sed -i '/^# again: /d' "$out"
check "the guest gets its options and files, and only its output is ours" diff - "$out" <<'END'
x86, 3 CPUs, extra_word
it's $a  *\
known list
required
from_env
files/etc/overlaid
CONFIG_PERF_EVENTS=y
2
tracefs
cgroup2
/sys/bus/pci/devices/0000:00:1f.0/config
END
check "its standard error stays apart" says "$err" '^the table$'
check "--log keeps the kernel's log" says kernel.log 'perf_probe: start'

check "that run's image is refused on another machine" refused 'is for x86_64' --machine i386 \
	--kernel "$cache/debian/amd64-default/image"

suite_is <<'END'
echo 'ok 1 a'
echo 'cases     1 passed' >&2
[ $PERF_PROBE_MACHINE != x86 ] || exit 0
echo 'not ok 2 b'
printf '%s\n' 'verdict   FAILED: 1 missing' '          fix' >&2
exit 1
END
vm --machine x86,i386 --logs 'the logs' --jobs 2
check "one failed machine fails a series" exits 1
check "which ends with a line for each" diff - "$out" <<'END'
x86             passed    1 passed
i386            FAILED    1 passed; 1 missing fix
END
check "and keeps their logs" same "$(cat 'the logs/x86.log' 'the logs/i386.log' | xargs)" \
	'ok 1 a ok 1 a not ok 2 b'

# spares_logs OPTION...: they are a usage error, after which the earlier logs are as they were.
spares_logs()
{
	rm -rf before && cp -R 'the logs' before
	vm "$@"
	exits 2 && diff -r before 'the logs'
}

check "a usage error leaves --logs alone" spares_logs --logs 'the logs' -- --known /nonexistent
check "and --log" spares_logs --log 'the logs/x86.dmesg' -- --known /nonexistent
echo 'exit 2' | suite_is
check "so does one that only the guest finds" spares_logs --logs 'the logs'
check "with --log too" spares_logs --log 'the logs/x86.dmesg'
echo 'echo "ok 1 new"' | suite_is
vm --logs 'the logs'
check "a log that a run did not replace is named" says "$out" '^i386 +STALE .*the logs/i386.log is of 2'
check "and kept" same "$(cat 'the logs/x86.log' 'the logs/i386.log' | xargs)" \
	'ok 1 new ok 1 a not ok 2 b'

mkdir -p links/etc plain/etc/directory host
echo host >host/file
ln -s "$tmp/host/file" links/etc/file
ln -s "$tmp/host" links/etc/directory
echo guest | tee plain/etc/file >plain/etc/directory/file
vm --files links --files plain --command 'cat /etc/file /etc/directory/file'
check "a later --files replaces a symbolic link" same "$(xargs <"$out")" 'guest guest'
check "and writes nothing through it" same "$(cat host/*)" host

echo 'echo "ok 1 a"; echo "verdict   no case failed" >&2' | suite_is
vm --machine biglittle --append initcall_blacklist=armv8_pmu_driver_init
check "a machine that has lost its PMUs fails" ends 1 '^verdict +FAILED: .* 0 of .* 2 core PMUs'
check "and bails out" says "$out" '^Bail out! .*core PMUs'
vm --machine biglittle --cpus 1
check "one CPU needs only one of them" ends 0 '^verdict +no case failed$'

for statuses in 2:2 4:125; do
	echo "exit ${statuses%:*}" | suite_is
	vm
	check "the suite's status ${statuses%:*} is ${statuses#*:}" exits "${statuses#*:}"
done
ln -s run.sh suite/inner
ln -s ../required suite/outer
vm --command 'readlink inner; cat outer; exit 4'
check "that of --command is passed on" exits 4
check "a link in the suite stays one, unless it leads out" same "$(xargs <"$out")" 'run.sh required'

name=$(cut -d' ' -f2 "$cache/debian/amd64-default/origin")
vm --kernel "$name" --append sysctl.kernel.perf_event_paranoid=3 \
	--command 'uname -r; cat /proc/sys/kernel/perf_event_paranoid'
check "a kernel is found by its name, and --append has the last word" same "$(xargs <"$out")" "$name 3"

echo 'echo 512 >/proc/sys/kernel/tainted; echo "verdict   no case failed" >&2' | suite_is
vm
check "a warning's taint fails a run that passed" exits 1
check "whose one verdict, the last word, is the true one" same "$(sed -n '/^verdict/,$p' "$err")" \
	'verdict   FAILED: the kernel warned'
check "and the log says so" says "$out" '^# perf_probe notice: the kernel warned'
check "in a way that fails any TAP parser" same "$(tail -n 1 "$out")" 'Bail out! the kernel warned'
vm --command 'echo "<4>WARNING: possible recursive locking detected" >/dev/kmsg'
check "so does a warning that leaves no taint" ends 1 'recursive locking'
mkdir kdir
printf 'void perf_warns(void)\n{\n}\n' >warns.c
gcc -g -nostdlib -e perf_warns -o kdir/vmlinux warns.c
vm --kernel "$cache/debian/amd64-default/image" --kdir kdir \
	--command 'echo "<4>WARNING: CPU: 0 PID: 1 at perf_warns+0x0/0x7" >/dev/kmsg'
check "a warning has source lines where vmlinux has them" ends 1 'perf_warns\+0x0/0x7 .*/warns\.c:2$'
echo 'echo c >/proc/sysrq-trigger' | suite_is
vm
check "a crash is 1, with the kernel's last words" ends 1 'Kernel panic'
check "and bails out" says "$out" '^Bail out! the kernel crashed'
vm --timeout 25 --command 'sleep 600 & exit 3'
check "what a command leaves running ends with it" exits 3
echo 'sleep 600' | suite_is
vm --timeout 25
check "a hang is 1" ends 1 'the guest hung'
check "and bails out" says "$out" '^Bail out! the guest hung'

# warns_at_boot PLACE: init runs set_apart before it starts the suite.
warns_at_boot()
{
	mkdir -p early/bin
	printf '#!/bin/sh\necho "<4>WARNING: CPU: 0 PID: 1 at %s" >/dev/kmsg\n' "$1" \
		>early/bin/set_apart
	chmod +x early/bin/set_apart
	vm --files early
}

# shellcheck disable=SC2016 # for the guest
echo 'echo "disruptive: $PERF_PROBE_DISRUPTIVE"' | suite_is
warns_at_boot 'kernel/events/core.c:1 f+0x1/0x2'
check "a warning at boot from perf code is 1" ends 1 'warned at boot, in perf code'
check "and bails out" says "$out" '^Bail out! the kernel warned at boot.*kernel/events/core.c:1 '
warns_at_boot 'mm/slub.c:1 f+0x1/0x2'
check "any other at boot is 0" exits 0
check "with a notice" says "$out" '^# perf_probe notice: at boot, .*mm/slub.c:1 '
check "the guest runs the disruptive cases that it claims to survive" \
	says "$out" '^disruptive: claimed$'

# The host's trouble

run sh -c '"$0" vm --suite suite >/dev/full' "$top/run.sh"
check "a full standard output is no verdict" ends 125 'cannot write to standard output'

mkdir 'my scratch'
run env TMPDIR="$tmp/my scratch" "$top/run.sh" vm --command 'insmod probe_pmu.ko'
check "the suite and its module build with a space in TMPDIR" exits 0

# start_guest OPTION...: returns when it has printed something. Sets $qemu, a pid.
start_guest()
{
	: >"$out"
	"$top/run.sh" vm --suite suite "$@" >"$out" 2>"$err" &
	while [ ! -s "$out" ] && kill -0 $!; do sleep 0.1; done
	qemu=$(grep -ls "$TMPDIR/.*initramf[s]" /proc/[0-9]*/cmdline | cut -d/ -f3)
}

await_guest()
{
	status=0
	wait $! || status=$?
}

echo 'echo up; sleep 2' | suite_is
start_guest --timeout 25
group=$(ps -o pgid= -p "$qemu" | xargs)
kill -s STOP -- "-$group" && sleep 25 && kill -s CONT -- "-$group"
await_guest
check "time spent suspended does not count" exits 0

echo 'echo up; sleep 600' | suite_is
start_guest
kill "$qemu"
await_guest
check "a QEMU that someone ends is no crash" ends 125 'ended by a signal'

# By hand

mkfifo keys
: >"$err"
: >"$out"
"$top/run.sh" vm --suite suite --shell --gdb <keys >"$out" 2>"$err" &
exec 6>keys
while ! socket=$(grep -o "$TMPDIR/[^/]*/gdb" "$err") || [ ! -S "$socket" ]; do
	kill -0 $! || break
	sleep 0.1
done
# shellcheck disable=SC2016 # for gdb
gdb -batch -ex "target remote $socket" -ex 'p/x $pc' -ex detach >gdb.out 2>&1
check "--gdb stops at the first instruction" says gdb.out '= 0xfff0$' || kill $!
tries=600
while ! grep -q '# ' "$out" && kill -0 $!; do
	[ $((tries -= 1)) != 0 ] || kill $!
	sleep 0.1
done
# Away from the CPU that takes the port's interrupts, the shell can end before its output is sent.
# shellcheck disable=SC2016 # for the guest
(echo 'taskset -p 2 $$ >/dev/null; echo "in $PWD"; exit' >&6)
await_guest
exec 6>&-
check "--shell runs what is typed" says "$out" '^in /perf_probe'
check "and ends with the shell" exits 0

start_guest
kill $!
wait $! 2>/dev/null
"$top/run.sh" vm --suite suite --command yes 2>/dev/null | head -n 1 >"$out"
check "no QEMU outlives a signal or a closed pipe" \
	same "$(grep -ls "$TMPDIR/.*initramf[s]" /proc/[0-9]*/cmdline)" ''
check "and no temporary file outlives any run" same "$(ls -A "$TMPDIR")$(ls -A 'my scratch')" ''
finish
