#!/usr/bin/env bats
# kgraph --from sdf. Open Babel writes the real files.
load common

# sdf 'SMILES TITLE;...' [OPTION...]
sdf() {
    rows "$1" | obabel -ismi -osdf "${@:2}" 2>/dev/null
}

# molfile TITLE 'SYMBOL...' 'ATOM ATOM TYPE;...'
molfile() {
    local atoms bonds
    read -ra atoms <<<"$2"
    read -ra bonds <<<"${3//;/ }"
    printf '%s\n  test\n\n%3d%3d  0  0  0  0  0  0  0  0999 V2000\n' "$1" ${#atoms[@]} $((${#bonds[@]} / 3))
    printf '    0.0000    0.0000    0.0000 %-3s 0  0\n' "${atoms[@]}"
    [[ -z $3 ]] || printf '%3d%3d%3d  0\n' "${bonds[@]}"
    echo 'M  END'
}

# record TITLE 'SYMBOL...' 'ATOM ATOM TYPE;...' [NAME VALUE]...
record() {
    molfile "${@:1:3}"
    [[ $# -eq 3 ]] || printf '> <%s>\n%s\n\n' "${@:4}"
    echo '$$$$'
}

features() {
    kgraph -k wl -p 2 --edge-labels --features "$@"
}

assay() {
    record methanol 'C O' '1 2 1' cid 887
    record '' 'C C O' '1 2 1;2 3 1' cid 702 'IC50 (nM), 1-2' '>100' class wet
    record ethene 'C C' '1 2 2' class dry cid 6325
    record ethanal 'C C O' '1 2 1;2 3 2' class $'very\nwet' cid 177
}

@test "V2000 and V3000, with hydrogens or without, give the graphs that lines do" {
    rows '1:C-:single-2:C-:double-3:O 2-:single-4:O 5:Na;1:Cl-:single-2:C-:triple-3:N;1:H-:single-2:H;1:O' | features >expected
    for options in -x2 -h '-x3 -h'; do
        # shellcheck disable=SC2086
        sdf 'CC(=O)[O-].[Na+] acetate;ClC#N;[H][H];[2H]O[2H] heavy water' $options | silent features --from sdf | diff expected -
    done
}

@test "the numbers of V2000 run together above 99 atoms" {
    sdf "$(printf 'CCO%.0s' {1..40})" >long.sdf
    has '^100101  1' <long.sdf
    features --from sdf long.sdf | diff - <(seq 120 | awk '{ printf "%s%d:%s", (NR > 1 ? "-:single-" : ""), NR, NR % 3 ? "C" : "O" }' | features)
}

@test "V3000 has free numbers, continued lines and other blocks" {
    {
        printf '\n\n\n  0  0  0     0  0            999 V3000\n'
        printf 'M  V30 %s\n' 'BEGIN CTAB' 'COUNTS 2 1 1 0 0' 'BEGIN ATOM' '70 C-' 'l 0 0 0 0 -' 'CHG=-1' '5 "C" 0 0 0 0' 'END ATOM' \
            'BEGIN BOND' '1 9 5 7-' 0 'END BOND' 'BEGIN SGROUP' '1 SUP 0 ATOMS=(1 5)' 'END SGROUP' 'END CTAB'
        echo 'M  END'
    } >one.mol
    features --from sdf one.mol | diff - <(features <<<'1:Cl-:9-2:C')
    sed 's/COUNTS 2/COUNTS 3/' one.mol | fails 1 'stdin:6:15: the atoms and bonds are counted as 3 and 1, but there are 2 and 1' kgraph --from sdf
    sed 's/1 9 5/1 9 6/' one.mol | fails 1 'stdin:14:12: there is no atom 6' kgraph --from sdf
    sed 's/5 "C"/70 C/' one.mol | fails 1 'stdin:11:8: an earlier atom has the number 70' kgraph --from sdf
    sed '/END CTAB/d' one.mol | fails 1 "stdin:20:1: the molecule ends before 'M  V30 END CTAB'" kgraph --from sdf
}

@test "SD files as they are saved, and as old programs wrote them" {
    assay >clean
    features --from sdf --names clean >expected
    cut -d, -f1 expected | is 'item;methanol;2;ethene;ethanal'
    for change in 's/$/\r/' 's/$/  /' 's/^\$\$\$\$/&\n/' '1s/^/\xef\xbb\xbf\n/' 's/ *0999 V2000//' '/^M  END/d' 's/^M  END/A    1\n12 Me\nM  CHG  1   1   1\n&/'; do
        sed "$change" clean | silent features --from sdf --names | diff expected -
    done
    sed '$d' clean | noted 'cut short' features --from sdf --names | diff expected -
    molfile '' 'CL D H' '1 2 1' >a.mol
    molfile b C '' >b.mol
    silent kgraph --from sdf -k wl -p 0 --features --names a.mol b.mol | is 'item,0:C,0:Cl,0:H;1,0,1,1;b,1,0,0'
}

@test "data fields are labels and ids, though the first record lacks them" {
    assay >assay.sdf
    noted 'assay.sdf:1: left out 1 item' kgraph -z -k wloa --edge-labels --from sdf -t class --id cid assay.sdf >kernel
    kridge -l 1e-9 --names -m model kernel | sed 1d | is '702,wet;6325,dry;177,very wet'
    record new 'C C' '2 1 2' | kpredict --names model | sed 1d | is new,dry
    kpredict --keep 'title,cid' model assay.sdf | sed -n '1p;4p' | cut -d, -f1,2 | is 'title,cid;ethene,6325'
    kpredict --lines model <<<'1:C-:double-2:C' | is dry
    sed '1,/\$\$/d' assay.sdf | kgraph -k wl -p 0 --from sdf --id 'IC50 (nM), 1-2' --names --diagonal | sed -n 2p | is '>100,5'
    fails 1 "-t: no record has a field 'Class'; the first molecule has title, file, cid" kgraph -z --from sdf -t Class assay.sdf
    record a C '' y 1 y 2 | fails 1 "stdin:10:1: the record has another value for 'y'" kgraph -z --from sdf -t y
}

@test "a bad molecule leaves a gap under --keep-going" {
    assay | kgraph -z -k wloa --edge-labels --from sdf -t class | kridge -l 1e-9 -m model >/dev/null
    { record a 'C C' '1 2 2;2 1 1' && record b 'C C' '1 3 1' && record c 'C C' '1 2 2'; } >new.sdf
    run -1 --separate-stderr kpredict --keep-going --keep title model new.sdf
    sed 1d <<<"$output" | is 'a,;b,;c,dry'
}

@test "notes tell of bond types that are ignored, and of rings that could be written otherwise" {
    record benzene 'C C C C C C' '1 2 2;2 3 1;3 4 2;4 5 1;5 6 2;6 1 1' >kekule
    record benzene 'C C C C C C' '1 2 4;2 3 4;3 4 4;4 5 4;5 6 4;6 1 4' >aromatic
    noted 'bond types are ignored' kgraph --from sdf -k wl -N kekule aromatic | is '1,1;1,1'
    typed() { kgraph --from sdf -k wl --edge-labels "$@"; }
    silent typed aromatic | is 144
    noted 'kekule:1: a ring is in Kekulé form, and its other form' typed kekule | is 144
    noted 'some rings have aromatic bonds but others' typed kekule aromatic | is '144,36;36,144'
    noted 'but training had aromatic bonds' typed -r aromatic kekule | is 36
    noted 'but none was in training' typed -r kekule aromatic | is 36
    record furan 'O C C C C' '1 2 1;2 3 2;3 4 1;4 5 2;5 1 1' | tee furan | silent typed >/dev/null
    noted 'but training had aromatic bonds' typed -r aromatic furan >/dev/null
    noted 'some rings have aromatic bonds but others' typed furan aromatic >/dev/null
    record cyclopentadiene 'C C C C C' '1 2 1;2 3 2;3 4 1;4 5 2;5 1 1' | silent typed -r aromatic >/dev/null
    record diene 'C C C C C C' '1 2 2;2 3 1;3 4 2;4 5 1;5 6 1;6 1 1' | silent typed >/dev/null
    printf '\n\n\n  0  0\nM  END\n' | noted 'has no atoms' typed | is 0
}

@test "a bad SD file names its place" {
    molfile ethanol 'C C O' '1 2 1;2 3 1' >good
    while IFS='|' read -r change message; do
        sed "$change" good | fails 1 "stdin:$message" kgraph --from sdf
    done <<'END'
1d|3:1: a molecule has three lines before its counts line, but this has 2
4s/  2/  x/|4:6: expected the number of bonds in columns 4 to 6
4s/  3  2/  3  1/|9:1: expected a property or 'M  END'
4s/  3  2/  3  3/|10:1: the molecule ends too soon
4s/  3  2/  4  1/|8:3: expected an atom's coordinate
4s/  3  2/  2  3/|7:1: expected the number of a bond's atom
7s/O/ /|7:31: expected an atom's symbol
9s/  3/  4/|9:6: there is no atom 4; the molecule has 3
9s/  3/  2/|9:1: this bond joins an atom to itself
9,$d|9:1: the file ends within a molecule
END
    { record 'a\b' C '' remark '2 forms in V2000' && record $'\xef\xbb\xbfc' C ''; } |
        kgraph --from sdf -k wl -p 0 --diagonal --names | is 'item,diagonal;a\b,1;c,1'
    cat good good | fails 1 'stdin:14:1: this belongs to a second molecule' kgraph --from sdf
    fails 1 'looks like SMILES, not SDF' kgraph --from sdf <<<'CC(=O)O acid'
    rows '@<TRIPOS>MOLECULE;x' | fails 1 'looks like MOL2' kgraph --from sdf
    fails 2 'drop -f' kgraph --from sdf -f 1 good
}
