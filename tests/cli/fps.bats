#!/usr/bin/env bats
# Fingerprints in FPS files, and the Tanimoto kernel.
load common

# fps 'ff00 a;0f00 b' prints those lines under a header for 16 bits, with tabs for spaces.
fps() {
    rows "#FPS1;#num_bits=16;#type=Made/1;$1" | tr ' ' '\t'
}

three() {
    fps '0f00 a x;0301 b y;0000 c x'
}

THREE='1,0.4,0;0.4,1,0;0,0,0'

@test "tanimoto on numbers, bits, sparse rows and categories" {
    rows '1,2;2,-1;1,1;0,0' | kgram -k tanimoto | about '1,0,0.75,0;0,1,0.1666666666667,0;0.75,0.1666666666667,1,0;0,0,0,0'
    three | silent kgram -k tanimoto | is "$THREE"
    rows '1 1:1 2:1 3:1 900:1;1 1:1 2:1 7:1;1' | kgram -k tanimoto --from libsvm | is "$THREE"
    fails 1 'molecules need fingerprints' kgram -k tanimoto < <(rows 'CCO 101;c1ccccc1O 102;CC(=O)O 103')
    rows 'id,smiles;1,CCO' | noted 'molecules need fingerprints' kgram -k tanimoto | is 1
    fails 1 'stdin:4:9: another file begins' kgram -k tanimoto < <(printf %s "$(fps 'ff00 401')" && three)
    rows 'a,b,c;p,q,r;p,q,s' | kgram -k tanimoto --categorical text | is '1,0.5;0.5,1'
    rows '1,1,0;2,0,0' | kgram -k tanimoto -r <(rows '1,0,0;1,1,1') | about '0.5,0.6666666666667;0.6666666666667,0.4'
}

@test "the first two digits are bits 0 to 7, the lowest last" {
    rows $'#num_bits=10;1202\tm' | kgram --features |
        is 'bit0,bit1,bit2,bit3,bit4,bit5,bit6,bit7,bit8,bit9;0,1,0,0,1,0,0,0,0,1'
}

@test "files as people save them" {
    three >a
    { printf '\357\273\277' && sed 's/$/ \r/' a; } | kgram -k tanimoto | is "$THREE"
    sed G a | tr f F | head -c -2 | kgram -k tanimoto | is "$THREE"
    grep -v '#' a | cut -f 1 | kgram -k tanimoto --from fps | is "$THREE"
    { fps '0f00 a' && fps '0301 b;0000 c'; } | kgram -k tanimoto | is "$THREE"
    kgram -k tanimoto <(fps '0f00 a') <(rows '0301;0000') | is "$THREE"
}

@test "ids name the rows, and further fields are labels or names" {
    rows $'#FPS1;01\tethyl alcohol\tx\t1;03\t2,2-dimethylbutane\ty\t5' >a
    kgram --diagonal --names a | sed 1d | is 'ethyl alcohol,1;"2,2-dimethylbutane",2'
    kgram --diagonal --names --id 3 a | sed 1d | is 'x,1;y,2'
    kgram -z -k tanimoto -t 4 a | kridge -l 1e-9 | about '1;5' 1e-6
    kgram -z -k tanimoto -t 3 a | ksvm -C 10 -m model | is 'x;y'
    kpredict --keep id model a | sed 1d | is 'ethyl alcohol,x;"2,2-dimethylbutane",y'
    kpredict --report model a | has $'^accuracy\t1$'
    kgram -z -t file <(fps '0100 a') <(fps '0200 b') | kinfo | has $'^items\t2$'
    fps '0100 a x;0200 b;0300 c y' | noted 'left out 1' kgram -z -t 3 | kinfo | has $'^items\t2$'
    fails 1 'column' kgram -z -t 5 a
}

@test "streams and models hold bits, and know their type" {
    awk 'BEGIN { print "#FPS1\n#type=Made/1 radius=2"
                 for (i = 1; i <= 100; i++) printf "%0512x\tm%d\t%d\n", i * 7919, i, i % 3 }' >a
    for kernel in tanimoto linear gaussian; do
        kgram -z -k $kernel -t 3 a | tee lazy | kridge -m model >fit
        (($(wc -c <lazy) < 32000 && $(wc -c <model) < 32000))
        kpredict model a | near fit 1e-9
    done
    kinfo model | has $'^fingerprint\tMade/1 radius=2$'
}

@test "new fingerprints are of the training ones' width and type" {
    three >a
    kgram -z -k tanimoto -t 3 a | ksvm -C 10 -m model >/dev/null
    rows '0301;0f00' | kpredict model | is 'y;x'
    fps '0100 n' | kgram -k tanimoto -r a | about '0.25,0.3333333333333,0'
    rows '#FPS1;#num_bits=15;0301' | fails 1 ':2:1: these fingerprints have 15 bits, but the training ones have 16' kpredict model
    rows '030100' | fails 1 ':1:5: the fingerprint has 6 hexadecimal digits, but 16 bits take 4' kgram -r a
    sed s/Made/Other/ a >other
    fails 1 "other:3:1: these fingerprints have the type 'Other/1', but the training ones have 'Made/1'" kpredict model other
    fails 1 "the type 'Other/1'" kgram -r a other
    fails 1 "but the earlier ones have 'Made/1'" kgram a other
    fails 1 'files of one kind' kgram <(rows 1,0) a
    rows 'CCO' | fails 1 'not hexadecimal' kpredict model
    rows '0301;03;0f00' >bad
    run -1 --separate-stderr kpredict --keep-going model bad
    [[ $output == $'y\n\nx' ]]
}

@test "bad input is refused at its line and column" {
    fps '0f00 a;0g00 b' | fails 1 "stdin:5:2: 'g00' is not hexadecimal" kgram
    fps '0f0 a' | fails 1 'stdin:4:4: the fingerprint has 3 hexadecimal digits' kgram
    fps ' a' | fails 1 'stdin:4:1: the line has no fingerprint' kgram
    rows '#FPS1;0f00 a' | fails 1 'stdin:2:5: '"' ' follows the fingerprint, but only tabs" kgram
    rows '#num_bits=12;0f10' | fails 1 'stdin:2:3: the fingerprint sets a bit beyond the 12' kgram
    for bits in 0 -8 x 99999999999; do
        rows "#num_bits=$bits;00" | fails 1 "stdin:1:11: num_bits is '$bits'" kgram
    done
    fps '' | fails 1 'is empty' kgram
    three | fails 2 'has no columns to choose; drop -f' kgram --from fps -f 1
    three | fails 2 'drop --header' kgram --header
}

@test "Open Babel's fingerprints give its own similarities" {
    printf '%s\t%s\t%s\n' 'CC(=O)Oc1ccccc1C(=O)O' 'acetylsalicylic acid' x 'C1CC' broken y \
        'OC(=O)c1ccccc1O' 'salicylic acid' y 'CC(=O)Nc1ccc(O)cc1' paracetamol x >a.smi
    for type in FP2 MACCS ECFP4; do
        obabel a.smi -e -O a.fps -xf$type 2>/dev/null
        obabel a.smi -e -ofpt -xf$type 2>/dev/null | sed -n 's/.*Tanimoto from .* = //p' >expected
        kgram -k tanimoto a.fps | cut -d, -f1 | sed 1d | near expected 1e-5
    done
    kgram -z -k tanimoto -t 3 a.fps | ksvm -C 10 --names | sed 1d |
        is 'acetylsalicylic acid,x;salicylic acid,y;paracetamol,x'
}
