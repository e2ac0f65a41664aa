# awk -f compare.awk RECORDED ACTUAL ERRORS
#
# Compares two transcripts of the same commands, and shows each command whose output differs, with
# what it wrote to standard error. The script "run" describes the format.

function abs(x) { return x < 0 ? -x : x }

function agree(wanted, got, tolerance,    text, number) {
    while (tolerance > 0 && match(wanted, NUMBER)) {
        text = substr(wanted, 1, RSTART - 1)
        number = substr(wanted, RSTART, RLENGTH) + 0
        wanted = substr(wanted, RSTART + RLENGTH)
        if (!match(got, NUMBER) || substr(got, 1, RSTART - 1) != text ||
            abs(substr(got, RSTART, RLENGTH) - number) > tolerance * (abs(number) > 1 ? abs(number) : 1))
            return 0
        got = substr(got, RSTART + RLENGTH)
    }
    return wanted "" == got ""
}

BEGIN { NUMBER = "-?[0-9]+([.][0-9]+)?(e[-+][0-9]+)?" }

FNR == 1 { file++; step = 0 }
/^## / { next }
/^~ / { tolerance = $2 + 0; next }
/^\$ / {
    step++
    if (file == 1) {
        steps = step
        command[step] = FILENAME ":" FNR ": " $0
        tolerance_of[step] = tolerance
    }
    next
}
{ output[file, step] = output[file, step] $0 "\n" }
/^\[status [0-9]+\]$/ { status[file, step] = $0 }

END {
    for (step = 1; step <= steps; step++)
        if (status[1, step] != status[2, step] ||
            !agree(output[1, step], output[2, step], tolerance_of[step])) {
            printf "%s\n-- recorded, within %g:\n%s-- now:\n%s-- standard error:\n%s\n", command[step],
                tolerance_of[step], output[1, step], output[2, step], output[3, step]
            failures++
        }
    exit failures > 0 || steps == 0
}
