# An example of a baseline in another language: the nearest class mean.
# awk -f centroid.awk train.csv test.csv predictions.csv

BEGIN {
    FS = ","
    predictions = ARGV[3]
    ARGC = 3
    print "label" > predictions
}

FNR == 1 { next }

# train.csv holds the features, then label and fold.
FILENAME == ARGV[1] {
    label = $(NF - 1)
    count[label]++
    for (i = 1; i <= NF - 2; i++) sum[label, i] += $i
    next
}

{
    best = ""
    for (label in count) {
        distance = 0
        for (i = 1; i <= NF; i++) distance += ($i - sum[label, i] / count[label]) ^ 2
        if (best == "" || distance < smallest) {
            best = label
            smallest = distance
        }
    }
    print best > predictions
}
