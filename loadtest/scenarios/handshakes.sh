# shellcheck shell=bash
# Full TLS 1.3 handshakes with an ECDSA P-256 certificate, each followed by one small read. The
# client is openssl s_time, since wrk resumes its sessions. From OpenSSL 3.5 on it asks for the hybrid
# group. It needs more CPU than BoringSSL does, so on few cores it is what limits the rate.
lengths 5 4 10
need openssl
handshake_clients=$((4 * $(nproc)))

# handshakes NAME SECONDS: sets $requests and $elapsed. s_time prints a mark for each connection:
# * if it was new, r if it was resumed.
handshakes() {
  local client clients=() marks began=$EPOCHREALTIME
  for ((client = 0; client < handshake_clients; client++)); do
    openssl s_time -connect "127.0.0.1:${port[$1]}" -new -tls1_3 -www /v1/coupons/page -time "$2" \
      >"$work/s_time.$client" 2>&1 &
    clients+=($!)
  done
  for client in "${!clients[@]}"; do
    wait "${clients[client]}" || die "a handshake with $1 failed: $(tail -n 3 "$work/s_time.$client")"
  done
  elapsed=$(calc "$EPOCHREALTIME - $began" 3)
  marks=$(grep -hxE '[*rt3]+' "$work"/s_time.* | tr -d '\n')
  [[ $marks =~ ^\*+$ ]] || die "$1 made handshakes that were not full ones of TLS 1.3"
  requests=${#marks}
}

handshakes_turn() {
  local before rate
  await_quiet
  before=$(cpu_seconds "$1")
  handshakes "$1" "$seconds"
  rate=$(calc "$requests / $elapsed" 0)
  record "$scenario.$1.cpu" "$(calc "($(cpu_seconds "$1") - $before) * 1e6 / $requests")"
  record "$scenario.$1.rate" "$rate"
  note "  $scenario, $1: $rate/s"
}

# start_tls NAME ENGINE: fails unless the log names that engine.
start_tls() {
  start_gateway "$1" handshakes SECKILL_HTTP_TLS_CERTIFICATE="$work/tls.pem" SECKILL_HTTP_TLS_KEY="$work/tls.key"
  grep -q "TLS engine: $2" "$work/$1.log" || die "$1 does not serve TLS with $2"
  put_page "$1" page 300
  await "$1" curl -fs --cacert "$work/tls.pem" "https://127.0.0.1:${port[$1]}/v1/coupons/page"
  echo "$1 agrees on $(openssl s_client -connect "127.0.0.1:${port[$1]}" -brief </dev/null 2>&1 |
    sed -nE 's/.*(Temp Key|group): //p') with $(openssl version | cut -d ' ' -f 1,2)"
  note "  warming $1 up for $warm s"
  handshakes "$1" "$warm"
}

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=loadtest \
  -addext subjectAltName=IP:127.0.0.1 -keyout "$work/tls.key" -out "$work/tls.pem" 2>/dev/null
start_tls boringssl BoringSSL
JAVA_OPTS="${JAVA_OPTS:-} -Dio.netty.handler.ssl.noOpenSsl=true" start_tls jdk 'the JDK'
alternate handshakes_turn boringssl jdk

table 'Full TLS 1.3 handshakes, with a read on each' boringssl jdk
versus rate boringssl jdk
ratio 'CPU per handshake: boringssl / jdk' "$scenario.boringssl.cpu" "$scenario.jdk.cpu"
stop boringssl
stop jdk
