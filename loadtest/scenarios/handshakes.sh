# shellcheck shell=bash
# Full TLS 1.3 handshakes with an ECDSA P-256 certificate, each followed by one small read. A key is
# GATEWAY:GROUP, and the hybrid group needs OpenSSL 3.5 or later. The client is openssl s_time, since
# wrk resumes its sessions. It shares the cores with the gateway, so go by the CPU more than the rate.
lengths 5 4 10
need openssl
handshake_clients=$((4 * $(nproc)))

# handshakes KEY SECONDS: sets $requests and $elapsed. s_time has no option for the group. It prints
# a mark for each connection: * if it was new, r if it was resumed.
handshakes() {
  local client clients=() marks began=$EPOCHREALTIME
  printf '%s\n' 'openssl_conf = init' '[init]' 'ssl_conf = ssl' '[ssl]' 'system_default = tls' \
    '[tls]' "Groups = ${1#*:}" >"$work/openssl.cnf"
  for ((client = 0; client < handshake_clients; client++)); do
    OPENSSL_CONF=$work/openssl.cnf openssl s_time -connect "127.0.0.1:${port[${1%:*}]}" -new -tls1_3 \
      -CAfile "$work/tls.pem" -www /v1/coupons/page -time "$2" >"$work/s_time.$client" 2>&1 &
    clients+=($!)
  done
  for client in "${!clients[@]}"; do
    wait "${clients[client]}" || die "a handshake with $1 failed: $(tail -n 3 "$work/s_time.$client")"
  done
  elapsed=$(calc "$EPOCHREALTIME - $began" 3)
  marks=$(grep -hxE '[*rt3]+' "$work"/s_time.* | tr -d '\n')
  [[ $marks =~ ^\*+$ ]] || die "$1 made handshakes that were not full ones"
  requests=${#marks}
}

handshakes_turn() {
  local before rate
  await_quiet
  before=$(cpu_seconds "${1%:*}")
  handshakes "$1" "$seconds"
  rate=$(calc "$requests / $elapsed" 0)
  record "$scenario.$1.cpu" "$(calc "($(cpu_seconds "${1%:*}") - $before) * 1e6 / $requests")"
  record "$scenario.$1.rate" "$rate"
  note "  $scenario, $1: $rate/s"
}

# start_tls NAME ENGINE: fails unless the log names that engine.
start_tls() {
  start_gateway "$1" handshakes SECKILL_HTTP_TLS_CERTIFICATE="$work/tls.pem" SECKILL_HTTP_TLS_KEY="$work/tls.key"
  grep -q "TLS engine: $2" "$work/$1.log" || die "$1 does not serve TLS with $2"
  put_page "$1" page 300
  await "$1" curl -fs --cacert "$work/tls.pem" "https://127.0.0.1:${port[$1]}/v1/coupons/page"
}

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=loadtest \
  -addext subjectAltName=IP:127.0.0.1 -keyout "$work/tls.key" -out "$work/tls.pem" 2>/dev/null
start_tls boring BoringSSL
JAVA_OPTS="${JAVA_OPTS:-} -Dio.netty.handler.ssl.noOpenSsl=true" start_tls jdk 'the JDK'

keys=(boring:X25519 jdk:X25519)
if [[ $(openssl list -tls-groups 2>&1) == *X25519MLKEM768* ]]; then keys+=(boring:X25519MLKEM768); fi
for key in "${keys[@]}"; do
  note "  warming $key up for $warm s"
  handshakes "$key" "$warm"
  agreed=$(OPENSSL_CONF=$work/openssl.cnf openssl s_client -connect "127.0.0.1:${port[${key%:*}]}" -brief </dev/null 2>&1)
  grep -qw "${key#*:}" <<<"$agreed" || die "$key agreed on another group: $agreed"
done
alternate handshakes_turn "${keys[@]}"

table "Full TLS 1.3 handshakes from $(openssl version | cut -d ' ' -f 1,2), with a read on each" "${keys[@]}"
versus rate boring:X25519 jdk:X25519
ratio 'CPU per handshake: boring:X25519 / jdk:X25519' "$scenario.boring:X25519.cpu" "$scenario.jdk:X25519.cpu"
stop boring
stop jdk
