package io.seckill.dev;

import java.nio.file.Path;

/** A server on a loopback port that stays the same when it is started again. */
public abstract class Server implements AutoCloseable {
  final Child child;
  private final int port;

  Server(String name, Path dir, String stopSignal) {
    this.child = new Child(name, dir, stopSignal);
    this.port = Ports.remembered(child.dir());
  }

  /** Starts it unless it runs, and returns once it answers. */
  public abstract void start();

  public final int port() {
    return port;
  }

  /** {@code host:port}. */
  public final String address() {
    return Ports.LOOPBACK + ":" + port;
  }

  public final boolean isRunning() {
    return child.isRunning();
  }

  /** Ends it by SIGKILL. */
  public final void kill() {
    child.kill();
  }

  /** SIGSTOP: its sockets stay open, and nothing answers. */
  public final void freeze() {
    child.freeze();
  }

  public final void thaw() {
    child.thaw();
  }

  @Override
  public final void close() {
    child.close();
  }
}
