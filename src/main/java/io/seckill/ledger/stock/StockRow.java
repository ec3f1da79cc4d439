package io.seckill.ledger.stock;

import static java.util.Objects.requireNonNullElse;

import io.seckill.model.claim.Clearance;
import io.seckill.model.claim.Lifecycle;
import io.seckill.model.claim.StoredClaim;
import io.seckill.model.coupon.CampaignLimits;
import io.seckill.model.coupon.CampaignTerms;
import io.seckill.model.coupon.Rules;
import io.seckill.model.coupon.Tally;
import io.seckill.model.coupon.Terms;
import io.seckill.platform.sql.Mark;
import io.seckill.platform.sql.Sql;
import io.seckill.platform.sql.SqlRow;
import io.seckill.platform.sql.Table;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A coupon's row in {@code stocks}: its terms, its counts, and who decides. A change counts once it
 * is saved under the row's lock, or an optimistic commit has checked what it assumed.
 */
public final class StockRow {
  public static final Table TABLE =
      Table.of(
              "stocks",
              """
      coupon_id text, coupon_version bigint, total_stock int, per_buyer_limit int,
      starts_at bigint, closes_at bigint, paused boolean, shards int, hold_seconds int,
      valid_from bigint, valid_until bigint, sold int, sold_elsewhere int, made bigint,
      died bigint, released bigint, sold_out_at bigint,
      campaign_id text, campaign_limit int, campaign_daily_limit int, campaign_zone text,
      reclaim boolean, valid_seconds int, valid_until_set_at bigint, access_edit bigint, part int,
      """
                  + CodeSupply.COLUMNS
                  + ", "
                  + LineState.COLUMNS
                  + ", "
                  + Epochs.COLUMNS)
          .replacingBy("coupon_id");

  /** In SQL, the count of {@link Mark.Kind#CHANGES}. */
  public static final String CHANGES = "coupon_version + died + entered + outcomes";

  private final String couponId;
  private final CodeSupply codes;
  private final LineState line;
  private final Epochs epochs;
  private long couponVersion;
  private Rules rules;
  private @Nullable Integer holdSeconds;
  private @Nullable Instant validFrom;
  private @Nullable Instant validUntil;
  private int sold;
  private int soldElsewhere;
  private long made;
  private long died;
  private long released;
  private @Nullable Instant soldOutAt;

  private @Nullable String campaignId;
  private @Nullable CampaignLimits campaignLimits;
  private boolean reclaim;
  private @Nullable Integer validSeconds;
  private @Nullable Instant validUntilSetAt;
  private long accessEdit;
  private @Nullable Integer part;

  /** The first epoch is the time, so that a shelf left by another ledger never looks current. */
  public StockRow(String couponId, Terms terms, @Nullable CampaignTerms campaign, Instant now) {
    this.couponId = couponId;
    codes = new CodeSupply();
    line = new LineState();
    epochs = new Epochs(now.toEpochMilli());
    rules = rules(terms, campaign);
    sold = terms.soldStock();
    soldElsewhere = terms.soldStock();
    revise(terms, campaign, now);
  }

  public StockRow(SqlRow row) {
    couponId = row.text();
    couponVersion = row.bigint();
    rules =
        new Rules(
            row.integer(),
            row.integer(),
            row.timeOrNull(),
            row.timeOrNull(),
            row.flag(),
            row.integerOrNull());
    holdSeconds = row.integerOrNull();
    validFrom = row.timeOrNull();
    validUntil = row.timeOrNull();
    sold = row.integer();
    soldElsewhere = row.integer();
    made = row.bigint();
    died = row.bigint();
    released = row.bigint();
    soldOutAt = row.timeOrNull();
    campaignId = row.textOrNull();
    Integer inAll = row.integerOrNull();
    Integer daily = row.integerOrNull();
    String zone = row.textOrNull();
    campaignLimits = zone == null ? null : new CampaignLimits(inAll, daily, ZoneId.of(zone));
    reclaim = row.flag();
    validSeconds = row.integerOrNull();
    validUntilSetAt = row.timeOrNull();
    accessEdit = row.bigint();
    part = row.integerOrNull();
    codes = new CodeSupply(row);
    line = new LineState(row);
    epochs = new Epochs(row, ledgerOnly());
  }

  @Nullable Object[] row() {
    return Sql.joined(
        Sql.row(
            couponId,
            couponVersion,
            rules.totalStock(),
            rules.perBuyerLimit(),
            SqlRow.millis(rules.startsAt()),
            SqlRow.millis(rules.closesAt()),
            rules.paused(),
            rules.shards(),
            holdSeconds,
            SqlRow.millis(validFrom),
            SqlRow.millis(validUntil),
            sold,
            soldElsewhere,
            made,
            died,
            released,
            SqlRow.millis(soldOutAt),
            campaignId,
            campaignLimits == null ? null : campaignLimits.inAll(),
            campaignLimits == null ? null : campaignLimits.daily(),
            campaignLimits == null ? null : campaignLimits.zone().getId(),
            reclaim,
            validSeconds,
            SqlRow.millis(validUntilSetAt),
            accessEdit,
            part),
        codes.row(),
        line.row(rules.closesAt()),
        epochs.row());
  }

  public Tally tally() {
    return new Tally(
        couponId,
        epoch(),
        couponVersion,
        rules,
        sold,
        soldElsewhere,
        made,
        died,
        released,
        epochs.widestShelf(),
        epochs.shelvedAt(),
        soldOutAt,
        direct(),
        epochs.heldUntil(),
        accessEdit,
        line.outcomes());
  }

  /** The counts of this row that only grow. */
  public List<Mark> marks() {
    return List.of(
        new Mark(Mark.Kind.WINS, couponId, made),
        new Mark(
            Mark.Kind.CHANGES, couponId, couponVersion + died + line.entered() + line.outcomes()));
  }

  public String couponId() {
    return couponId;
  }

  public CodeSupply codes() {
    return codes;
  }

  public LineState line() {
    return line;
  }

  /** Takes the ledger's time from just after the row was read. */
  void readAt(Instant ledgerTime, boolean locked) {
    epochs.readAt(ledgerTime, locked);
    if (locked) {
      line.lockedAt(ledgerTime);
    }
  }

  /** Has the ledger decide for as long as there are rules that a shelf does not know. */
  public void holdIfLedgerOnly(Instant now) {
    epochs.holdForGood(ledgerOnly(), now);
  }

  public Epochs epochs() {
    return epochs;
  }

  public long epoch() {
    return epochs.epoch();
  }

  public long couponVersion() {
    return couponVersion;
  }

  public Rules rules() {
    return rules;
  }

  public @Nullable Integer holdSeconds() {
    return holdSeconds;
  }

  public @Nullable Instant validUntil() {
    return validUntil;
  }

  public @Nullable Integer validSeconds() {
    return validSeconds;
  }

  public boolean reclaim() {
    return reclaim;
  }

  public @Nullable String campaignId() {
    return campaignId;
  }

  public @Nullable CampaignLimits campaignLimits() {
    return campaignLimits;
  }

  /** Whether the coupon has rules that a shelf does not know. */
  private boolean ledgerOnly() {
    return campaignLimits != null || !reclaim || line.needsLedger();
  }

  /** The campaign whose lock a new claim needs; null if it has no limits. */
  public @Nullable String limitingCampaign() {
    return campaignLimits == null ? null : campaignId;
  }

  /** The {@link IndexPart} that its claims store; null if they store none. */
  public @Nullable Integer part() {
    return part;
  }

  /** Whether the sale was over when the row was read. */
  public boolean ended() {
    return rules.closesAt() != null && !epochs.readAt().isBefore(rules.closesAt());
  }

  public int remaining() {
    return rules.totalStock() - sold;
  }

  public int sold() {
    return sold;
  }

  public int soldElsewhere() {
    return soldElsewhere;
  }

  public long made() {
    return made;
  }

  public boolean direct() {
    return epochs.direct();
  }

  public Lifecycle lifecycle(Instant now) {
    return new Lifecycle(validFrom, validUntil, now, validUntilSetAt, !codes.uploaded());
  }

  /** What a shelf and the ledger sell by: the earliest start, and either pause. */
  private static Rules rules(Terms terms, @Nullable CampaignTerms campaign) {
    Terms.EarlyAccess early = terms.earlyAccess();
    return new Rules(
        terms.totalStock(),
        terms.perBuyerLimit(),
        early == null || terms.archived() ? terms.rules().startsAt() : early.startsAt(),
        terms.closesAt(),
        terms.paused() || (campaign != null && campaign.paused()),
        terms.shards());
  }

  /** Whether a request with this clearance was judged by the rules that hold now. */
  public boolean accepts(Clearance clearance) {
    return clearance.lastEdit() >= accessEdit;
  }

  /**
   * Records an edit of who may claim. The epoch ends, because the shelf and its pending claims go
   * by the earlier rules.
   */
  public void reviseAccess(long edit) {
    accessEdit = edit;
    epochs.raise();
  }

  public void revise(Terms terms, @Nullable CampaignTerms campaign, Instant now) {
    Rules next = rules(terms, campaign);
    if (!next.equals(rules)) {
      epochs.raise();
      if (direct()) {
        epochs.reopen();
      }
    }
    couponVersion++;
    rules = next;
    holdSeconds = terms.holdSeconds();
    validFrom = terms.validFrom();
    validUntilSetAt = Objects.equals(validUntil, terms.validUntil()) ? validUntilSetAt : now;
    validUntil = terms.validUntil();
    validSeconds = terms.validSeconds();
    reclaim = terms.reclaims();
    codes.revise(terms.codes());
    campaignId = terms.campaignId();
    campaignLimits = terms.limitsIn(campaign);
    // The part changes only before the first claim, because look-ups would miss claims in the old
    // part.
    if (made == 0) {
      part = IndexPart.toStore(limitingCampaign());
    }
    line.revise(terms);
    holdIfLedgerOnly(now);
    noteSoldOut(now);
  }

  /** Has a new coupon go on from the deleted one whose id it takes. */
  public void follow(StockRow deleted) {
    couponVersion += deleted.couponVersion;
    epochs.follow(deleted.epochs);
  }

  /** Counts a claim that takes over the units of an expired one, and answers its number. */
  public long countReissued() {
    return ++made;
  }

  /** Counts a new claim, and answers its number. */
  public long count(StoredClaim storedClaim, Instant now) {
    if (storedClaim.imported() && !codes.uploaded()) {
      soldElsewhere -= storedClaim.claim().quantity();
    } else {
      sold += storedClaim.claim().quantity();
    }
    noteSoldOut(now);
    return ++made;
  }

  private void noteSoldOut(Instant now) {
    soldOutAt = remaining() > 0 ? null : requireNonNullElse(soldOutAt, now);
  }
}
