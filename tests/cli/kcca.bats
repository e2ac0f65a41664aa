#!/usr/bin/env bats
load common

# views KGRAM_OPTION... writes the kernels of the irises' sepals and petals.
views() {
    kgram -q -f 1,2 "$@" "$DATA/iris.csv" >sepals
    kgram -q -f 3,4 "$@" "$DATA/iris.csv" >petals
}

@test "the linear kernel gives the correlations of R's cancor, and then null pairs" {
    views -z
    kcca -l 0 -n 3 -e sepals petals 2>message | about '0.9409689969757;0.1239368812054;0' 1e-10
    has 'pair 3 is null' <message
}

@test "a model takes one table for both views, or a file for each" {
    views -k rbf -z
    kcca -q -n 2 -m lazy sepals petals >expected
    kpredict -q lazy "$DATA/iris.csv" | near expected 1e-8
    kpredict -q lazy <(cut -d, -f1,2 "$DATA/iris.csv") <(cut -d, -f3,4 "$DATA/iris.csv") |
        near expected 1e-8
    views -k rbf
    kcca -q -n 2 -m stored - petals <sepals | near expected 1e-8
    kpredict stored sepals petals | near expected 1e-8
    fails 2 'these are neither' kpredict -y "$DATA/iris.csv:1" stored sepals petals
}

@test "under --rank, a model with centring inside a view gives back its fit" {
    rows '1,2;2,1;4,5;7,6' >t
    kgram -z -f 1 t | kcompose '2*center(K)' >inner
    kgram -z -f 2 t >plain
    kcca --rank 4 -m model inner plain >fit
    kpredict model t | cut -d, -f1 | about '-1.0910895;-0.6546537;0.2182179;1.5275252' 1e-6
    kcca --rank 4 -m model plain inner >fit
    kpredict model t | near fit 1e-9
    # One view is centred on a single item, and the other on a sample.
    seq 1100 | awk '{ print $1 / 100 "," $1 % 17 }' >t
    kgram -z -k power -f 1 t >conditional
    kgram -q -z -k rbf -f 2 t | kcompose 'normalize(center(K))' >sampled
    kcca --rank 8 -m model conditional sampled >fit
    kpredict model t | near fit 1e-9
}

@test "-v scores each lambda, and -m keeps the best" {
    views -k rbf -z
    kcca -v 3 -l 1000,0.1 -m best sepals petals | sort -t, -k2,2gr | cut -d, -f1 | is '0.1;1000'
    kcca -l 0.1 -m direct sepals petals >/dev/null
    cmp best direct
    fails 2 'give one' kcca -e -v 3 sepals petals
}

@test "each view has its own default, and -v shows their geometric mean" {
    rows '-10;-10;10;10' | kgram >small
    rows '-20;-20;20;20' | kgram >large
    kcca -v 4 small large 2>message | about '8,1' 1e-9
    has '4 for view 1 and 16 for view 2' <message
}

@test "what cannot be analysed is named" {
    rows '1,0;0,1' >K
    fails 1 'view 1 has 2 items but view 2 has 3' kcca K <(seq 3 | kgram)
    fails 1 'view 2: the kernel is indefinite' kcca K <(rows '1,2;2,1')
    fails 1 'at most 2' kcca -n 3 K K
    kcca -l 0 K K 2>&1 | has 'correlate perfectly'
    seq 200000 | kgram -z >large
    fails 1 '320 GB' kcca --memory 1G large large
}
