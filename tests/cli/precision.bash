# Writing matrices short, and reading the verdicts on them.

# printed FORMAT rewrites each number of a CSV.
printed() {
    awk -F, -v format="$1" '{ for (i = 1; i <= NF; i++) printf format "%s", $i, i < NF ? "," : "\n" }'
}

# npy '<f4' ROWS COLUMNS [True] writes the CSV as an array of float32 or float16, perhaps marked as
# in Fortran order.
npy() {
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' \
        "{'descr': '$1', 'fortran_order': ${4:-False}, 'shape': ($2, $3), }"
    printf '%b' "$(awk -F, -v bytes="${1:2}" -v order="${1:0:1}" '{
        fraction = bytes == 4 ? 23 : 10
        bias = bytes == 4 ? 127 : 15
        for (i = 1; i <= NF; i++) {
            size = $i < 0 ? -$i : $i
            for (e = 15; e > 1 - bias && size < 2 ^ e;) e--
            word = (e + bias - 1) * 2 ^ fraction + int(size / 2 ^ (e - fraction) + 0.5)
            word += ($i < 0) * 2 ^ (8 * bytes - 1)
            for (b = 0; b < bytes; b++)
                printf "\\x%02x", int(word / 256 ^ (order == "<" ? b : bytes - 1 - b)) % 256
        } }')"
}

# verdict [OPTION]... prints whether the kernel is psd, and its rank, and leaves notes in a file.
verdict() {
    { kcheck "$@" 2>notes || [[ $? -eq 3 ]]; } | awk '/^psd/ { psd = $2 } /^rank/ { print psd, $2 }'
}

components() {
    kpca -n all -e "$@" 2>notes | wc -l
}
