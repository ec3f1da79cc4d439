# Unpacks a commit into the current folder, and has its launcher build it.
# $1: the repository. $2: the commit.
if [ ! -x seckill ]; then
  git -C "$1" cat-file -e "$2^{commit}" || {
    echo "This clone lacks $2: run git fetch --unshallow"
    exit 1
  }
  git -C "$1" archive "$2" | tar -x
fi
./seckill --help >/dev/null
