# shellcheck shell=bash
# Counting a read for hot keys (JMH), and how many of the true top 200 are found among a million keys.

# score BENCHMARK [PATH]: from JMH's results.
score() { jq ".[] | select(.benchmark | endswith(\".$1\")) | ${2:-.primaryMetric}.score" "$work/jmh.json"; }

need mvn java jq
mvn -q -B -f "$root/pom.xml" -Dquick test -Dtest='RankingTest#findsTheTrue*' \
  dependency:build-classpath -Dmdep.outputFile="$work/classpath" >"$work/ranking.log" ||
  die "$(tail -n 30 "$work/ranking.log")"
found=$(grep -oP 'Found \K[0-9]+' "$work/ranking.log")
java -cp "$root/target/test-classes:$root/target/classes:$(<"$work/classpath")" \
  org.openjdk.jmh.Main CountingBenchmark -prof gc -rf json -rff "$work/jmh.json" >"$work/jmh.log"
hit=$(score caffeineHit)
echo "Counting one read (a Caffeine hit takes $(calc "$hit" 1) ns)"
for name in countHotKey countAmongAMillion; do
  target "$name, $(calc "$(score $name)" 1) ns, over a hit" "$(calc "$(score $name) / $hit")" '<=' 2
  target "$name, bytes allocated" "$(calc "$(score $name '.secondaryMetrics["gc.alloc.rate.norm"]')")" '<' 0.1
done
target "Found of the true top 200" "$found" '>=' 190
