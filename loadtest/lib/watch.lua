-- For load.lua, as its CROWD: another script's claims, with a look at every answer. It prints a line:
-- watched WINS LONGEST_GAP_SECONDS. The gap is between two 201s, or from the last to the run's end.
--
-- PLAIN_CROWD  the path of that script
-- STOP_FILE    the run ends early once this file exists
dofile(os.getenv('PLAIN_CROWD'))
local ffi, SIGINT, CLOCK_MONOTONIC = require('ffi'), 2, 1
ffi.cdef([[int getpid(void); int kill(int, int);
  typedef struct { long seconds, nanos; } moment; int clock_gettime(int, moment *);]])
local moment, stop_file, looked_at, watched = ffi.new('moment'), os.getenv('STOP_FILE'), 0, nil

local function now()
  ffi.C.clock_gettime(CLOCK_MONOTONIC, moment)
  return tonumber(moment.seconds) + tonumber(moment.nanos) / 1e9
end

-- Globals, since report() runs in another Lua state and can read only those.
wins, gap, won_at = 0, 0, now()

function setup(thread) watched = thread end

function response(status)
  local at = now()
  if status == 201 then
    wins, gap, won_at = wins + 1, math.max(gap, at - won_at), at
  end
  if stop_file and at - looked_at > 0.1 then
    looked_at = at
    if os.remove(stop_file) then
      wrk.thread:stop()
      ffi.C.kill(ffi.C.getpid(), SIGINT)
    end
  end
end

function report()
  print(string.format('watched %d %.3f', watched:get('wins'),
    math.max(watched:get('gap'), now() - watched:get('won_at'))))
end
