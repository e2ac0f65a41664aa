# Judges a log of failed allocations: see fail_allocation.c. Each run begins with "@run COMMAND".
# It prints each fault with its call stack, how the failures in others' code ended, and the totals.

# The library that asked for the memory, perhaps through the C library; "" is the tool.
function asker(site,    word, count, i) {
    count = split(site, word, " ")
    for (i = 4; i < count && word[i] ~ /^(libc\.so|ld-)/; i++)
        continue
    sub(/(\.so|\+).*/, "", word[i])
    return word[i]
}

function fault_of(i, clean_status, clean_state) {
    if (status[i] > 128)
        return status[i] == 142 ? "a hang" : "signal " status[i] - 128
    if (status[i] == clean_status)
        return state[i] != clean_state ? "another answer" : lines[i] > 0 ? "a stray message" : ""
    if (status[i] != 1)
        return "status " status[i]
    if (state[i] != "old")
        return "the old files are not as they were"
    if (lines[i] != 1 || index(said[i], " | " tool ": ") != 1)
        return "not one line from the tool"
    return said[i] ~ /out of memory|Cannot allocate memory|memory budget/ ? "" : "the message hides the cause"
}

function show(i, fault,    word, count, k, own) {
    count = split(site[i], word, " ")
    printf "FAULT %s%s\n  FAIL_ALLOCATION=%d %s\n", fault, said[i], word[2], command
    for (k = 4; k <= count; k++)
        if (word[k] ~ /^\+/)
            own = own " " substr(word[k], 2)
        else
            print "    " word[k]
    fflush()
    if (own != "")
        system("addr2line -fips -e \"$(command -v " tool ")\"" own " | sed 's/^/    /'")
    faults++
}

# These libraries end the process themselves. That is no fault of ours, unless it does harm. NLopt
# goes on with less storage for its past steps, and so reaches a slightly different point.
function is_beyond_us(i) {
    if (asker(site[i]) == "libnlopt" && status[i] == 0 && lines[i] == 0)
        return 1
    return state[i] == "old" && (site[i] ~ / start-up / ||
        (status[i] == 1 && lines[i] > 0 && asker(site[i]) ~ /^lib(gomp|gfortran|openblas)/))
}

function judge(i, clean_status, clean_state,    fault, word) {
    fault = fault_of(i, clean_status, clean_state)
    split(site[i], word, " ")
    if (word[3] == "start-up" || (fault != "" && is_beyond_us(i)))
        others[asker(site[i]) ", " word[3] ": " \
            (status[i] == clean_status ? "goes on" : "status " status[i] (lines[i] ? ", its own message" : ""))]++
    if (fault != "" && !is_beyond_us(i))
        show(i, fault)
    survived += status[i] == clean_status
}

function require_end() {
    if (command != "") {
        print "FAULT the run fails by itself" unprovoked "\n  " command
        faults++
    }
}

$1 == "@run" { require_end(); command = substr($0, 6); tool = $2; trials = 0; unprovoked = ""; runs++; next }
$1 == "@site" { site[++trials] = $0; lines[trials] = 0; said[trials] = ""; failing = 1; sites++; next }
$1 == "@end" { status[trials] = $2; state[trials] = $3; failing = 0; next }
$1 == "@clean" {
    if ($3 != "old" && ($2 == 0 || $2 == 3)) {
        for (trial = 1; trial <= trials; trial++)
            judge(trial, $2, $3)
        command = ""
    }
    next
}
/^[a-z]+: note: / { next }
failing { lines[trials]++; said[trials] = said[trials] " | " $0; next }
{ unprovoked = unprovoked " | " $0 }

END {
    require_end()
    fflush()
    for (ending in others)
        print "in " ending " (" others[ending] ")" | "sort"
    close("sort")
    printf "%d sites in %d runs: %d did without the memory, %d faults\n", sites, runs, survived, faults
    exit faults > 0 || sites == 0
}
