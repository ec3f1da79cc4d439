package io.seckill.coupon;

/** A request that breaks a rule. The message names the cause and is shown to the caller. */
public final class Rejection extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Code code;

  public Rejection(Code code, String detail) {
    super(detail, null, false, false);
    this.code = code;
  }

  public static Rejection invalid(String detail) {
    return new Rejection(Code.INVALID_REQUEST, detail);
  }

  public static Rejection conflict(String detail) {
    return new Rejection(Code.CONFLICT, detail);
  }

  public static Rejection noSuch(String thing) {
    return new Rejection(Code.NOT_FOUND, "no such " + thing);
  }

  public Code code() {
    return code;
  }

  public String detail() {
    return String.valueOf(getMessage());
  }
}
