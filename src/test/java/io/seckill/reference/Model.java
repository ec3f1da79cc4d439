package io.seckill.reference;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.seckill.reference.ModelCoupon.Entry;
import io.seckill.reference.Story.CampaignSetup;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What the manual promises of one campaign: who wins, who is served from a line, and what time
 * does. It shares no code with the gateway, and does at once what the gateway does in the
 * background.
 */
final class Model {
  final CampaignSetup campaign;
  final List<ModelCoupon> coupons = new ArrayList<>();

  /** All claims, oldest first. */
  final List<ModelClaim> claims = new ArrayList<>();

  final Set<Integer> allowed = new TreeSet<>(Set.of(0, 2, 4));
  final Set<Integer> blocked = new HashSet<>();

  /** The report's cells that are not zero, by day, coupon and column. */
  final Map<String, Long> report = new TreeMap<>();

  final Instant start;
  Instant now;
  Integer budget;
  long spent;
  boolean pausedByStaff;
  boolean pausedByBudget;

  Model(Story story, String name, Instant start) {
    campaign = story.campaign();
    budget = campaign.budget();
    this.start = start;
    now = start;
    story
        .coupons()
        .forEach(setup -> coupons.add(new ModelCoupon(name + "-" + coupons.size(), setup)));
  }

  Instant at(Integer hours) {
    return hours == null ? null : start.plus(Duration.ofHours(hours));
  }

  boolean isPast(Integer hours) {
    return hours != null && !now.isBefore(at(hours));
  }

  boolean isAhead(Integer hours) {
    return hours != null && !isPast(hours);
  }

  boolean ended(ModelCoupon coupon) {
    return isPast(coupon.setup.endsAt()) || isPast(coupon.setup.validUntil());
  }

  boolean campaignPaused() {
    return pausedByStaff || pausedByBudget;
  }

  /** Why the sale takes nobody now, or null. */
  private String closed(ModelCoupon coupon) {
    if (isAhead(coupon.setup.startsAt())) {
      return "409 not_started";
    }
    if (ended(coupon)) {
      return "409 ended";
    }
    return coupon.paused || campaignPaused() ? "409 paused" : null;
  }

  private boolean hidden(ModelCoupon coupon) {
    return coupon.setup.grantsOnly() || isAhead(coupon.setup.publishAt());
  }

  private boolean eligible(ModelCoupon coupon, int buyer) {
    return !blocked.contains(buyer)
        && (!coupon.vipOnly || buyer < Story.VIPS)
        && (!coupon.setup.allowList() || allowed.contains(buyer));
  }

  private boolean exceedsCampaign(ModelCoupon coupon, int buyer, int quantity) {
    int inAll = quantity;
    int today = quantity;
    for (ModelClaim claim : claims) {
      if (claim.buyer == buyer
          && claim.coupon.setup.countsTowardCampaign()
          && claim.countsTowardLimits()) {
        inAll += claim.quantity;
        today += day(claim.claimedAt).equals(day(now)) ? claim.quantity : 0;
      }
    }
    return coupon.setup.countsTowardCampaign()
        && ((campaign.limit() != null && inAll > campaign.limit())
            || (campaign.dailyLimit() != null && today > campaign.dailyLimit()));
  }

  private LocalDate day(Instant time) {
    return LocalDate.ofInstant(time, campaign.zone());
  }

  /** The first refusal that applies to a new claim, in the manual's order, or null. */
  String claimRefusal(ModelCoupon coupon, int buyer, int quantity) {
    if (hidden(coupon)) {
      return "404 not_found";
    }
    if (!eligible(coupon, buyer)) {
      return "403 not_eligible";
    }
    if (coupon.exceedsLimit(buyer, quantity)) {
      return "409 limit_reached";
    }
    if (closed(coupon) != null) {
      return closed(coupon);
    }
    if (coupon.left() == 0) {
      return "409 sold_out";
    }
    if (coupon.awaitsDraw()) {
      return "409 draw_only";
    }
    if (exceedsCampaign(coupon, buyer, quantity)) {
      return "409 campaign_limit_reached";
    }
    return quantity > coupon.left() ? "409 not_enough_stock" : null;
  }

  /** All refusals that apply to an entry. The manual gives them no order. */
  Set<String> entryRefusals(ModelCoupon coupon, int buyer) {
    Set<String> refusals = new HashSet<>();
    if (hidden(coupon)) {
      return Set.of("404 not_found");
    }
    if (!eligible(coupon, buyer)) {
      refusals.add("403 not_eligible");
    }
    if (!coupon.setup.hasLine() || (!coupon.awaitsDraw() && coupon.left() > 0)) {
      refusals.add("409 no_line");
    }
    if (coupon.exceedsLimit(buyer, 1) || coupon.claimsOf(buyer).anyMatch(claim -> !claim.dead())) {
      refusals.add("409 limit_reached");
    }
    if (closed(coupon) != null) {
      refusals.add(closed(coupon));
    }
    if (exceedsCampaign(coupon, buyer, 1)) {
      refusals.add("409 campaign_limit_reached");
    }
    return refusals;
  }

  boolean refusesGrant(ModelCoupon coupon, int buyer, int quantity, boolean extra) {
    if (isPast(coupon.setup.validUntil()) || coupon.frozen()) {
      return true;
    }
    return extra
        ? coupon.setup.uploaded()
        : coupon.exceedsLimit(buyer, quantity) || quantity > coupon.left();
  }

  ModelClaim issue(ModelCoupon coupon, int buyer, int quantity, String key, String origin) {
    ModelClaim claim = new ModelClaim(coupon, buyer, quantity, key, origin, now);
    claim.holdUntil = origin.equals("grant") ? null : after(coupon.setup.holdHours());
    claim.spendBy = after(coupon.setup.validHours());
    coupon.sold += quantity;
    coupon.claims.add(claim);
    claims.add(claim);
    claim.history.add(new ModelClaim.Step("confirmed", null, null));
    count(claim, "issued", quantity);
    return claim;
  }

  private Instant after(Integer hours) {
    return hours == null ? null : now.plus(Duration.ofHours(hours));
  }

  /** {@code status} is {@code cancelled} or {@code expired}. */
  void end(ModelClaim claim, String status, boolean restock) {
    claim.status = status;
    claim.history.add(new ModelClaim.Step(status, null, null));
    count(claim, status, claim.quantity);
    if (restock && !claim.coupon.setup.uploaded()) {
      claim.coupon.sold -= claim.quantity;
      claim.coupon.stock -= claim.extra ? claim.quantity : 0;
      count(claim, "restocked", claim.quantity);
    }
  }

  void count(ModelClaim claim, String column, long more) {
    if (more != 0) {
      report.merge(day(now) + " " + claim.coupon.id + " " + column, more, Long::sum);
    }
  }

  void erase(int buyer) {
    claims.stream()
        .filter(claim -> claim.buyer == buyer)
        .forEach(claim -> claim.buyer = ModelClaim.ERASED);
    for (Entry entry : coupons.get(0).entriesOf(buyer).toList()) {
      entry.buyer = ModelClaim.ERASED;
      entry.status = entry.waits() ? "left" : entry.status;
    }
    allowed.remove(buyer);
  }

  /** Puts the line in the order that follows from the draw's public seed. */
  void draw(ModelCoupon coupon, String seed) {
    coupon.entries.sort(
        Comparator.comparing(
            entry -> Hashing.sha256().hashString(seed + ":" + entry.id, UTF_8).toString()));
    coupon.drawn = true;
    // With no units there are no winners to wait for, even while the sale is paused.
    coupon.drawServed = coupon.left() == 0;
  }

  /** Does all that is due without a call. Returns true if there was anything. */
  boolean catchUp() {
    boolean reached = budget != null && spent >= budget && !pausedByBudget;
    pausedByBudget |= reached;
    boolean any = reached;
    for (ModelClaim claim : claims) {
      any |= expireIfDue(claim);
    }
    return serve(coupons.get(0)) || any;
  }

  /**
   * The earliest of its times ends a claim, and only a hold that is strictly the earliest restocks.
   */
  private boolean expireIfDue(ModelClaim claim) {
    Instant valid =
        Stream.of(claim.spendBy, at(claim.coupon.setup.validUntil()))
            .filter(Objects::nonNull)
            .min(Instant::compareTo)
            .orElse(Instant.MAX);
    boolean lapses = claim.holdUntil != null && claim.holdUntil.isBefore(valid);
    boolean due = claim.is("confirmed") && !now.isBefore(lapses ? claim.holdUntil : valid);
    if (due) {
      end(claim, "expired", lapses);
    }
    return due;
  }

  private boolean serve(ModelCoupon coupon) {
    if (coupon.awaitsDraw() || closed(coupon) != null) {
      return false;
    }
    boolean any = coupon.frozen();
    coupon.drawServed = coupon.drawn;
    for (Entry entry : coupon.waiting()) {
      if (coupon.left() == 0) {
        break;
      }
      any = true;
      int buyer = entry.buyer;
      boolean wins =
          eligible(coupon, buyer)
              && !coupon.exceedsLimit(buyer, 1)
              && !exceedsCampaign(coupon, buyer, 1);
      entry.status = wins ? "won" : "passed_over";
      if (wins) {
        issue(coupon, buyer, 1, coupon.repeated(buyer, "").isEmpty() ? "" : "of an entry", "line");
      }
    }
    return any;
  }
}
