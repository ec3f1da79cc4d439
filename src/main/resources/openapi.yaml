openapi: 3.1.0
info:
  title: seckill-gateway
  version: 0.2.0
  description: |
    A flash-sale gateway that commits every win before it answers. Paths under `/v1` are on the
    public port; all others are on the management port.

    Times are sent with a zone and answered in UTC. A field that does not apply is left out. Later
    releases may add fields to answers. An unknown field in a request is a 400. So is, under `/admin`,
    a query parameter that the operation does not list.

    Some operations also answer CSV to `Accept: text/csv`. Only their descriptions say so, because a
    generated client asks for every type that is listed, and would get the CSV.
servers:
  - url: http://127.0.0.1:9090
    description: The management port
security:
  - operator: [read]
tags:
  - {name: buyers, description: The public port.}
  - {name: coupons}
  - {name: claims}
  - {name: support, description: Support and finance.}
  - {name: events}
  - {name: operations}
  - {name: staff, description: Signing in and the trail.}

paths:
  /v1/coupons:
    servers: [{url: "http://127.0.0.1:8080"}]
    get:
      tags: [buyers]
      operationId: pages
      summary: Several coupons at once
      security: []
      parameters:
        - name: ids
          in: query
          required: true
          explode: false
          schema: {type: array, minItems: 1, maxItems: 100, items: {$ref: "#/components/schemas/CouponId"}}
      responses:
        "200":
          description: In the order asked for. It is cached as one coupon is.
          content:
            application/json:
              schema:
                type: object
                required: [coupons, missing]
                properties:
                  coupons: {type: array, items: {$ref: "#/components/schemas/Page"}}
                  missing: {type: array, items: {$ref: "#/components/schemas/CouponId"}}
        "304": {description: Unchanged since the `If-None-Match`.}
        "400": {$ref: "#/components/responses/Invalid"}
        "413": {$ref: "#/components/responses/TooLarge", description: The pages come to over 4 MiB.}
        "503": {$ref: "#/components/responses/Busy"}
  /v1/coupons/{id}:
    servers: [{url: "http://127.0.0.1:8080"}]
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [buyers]
      operationId: page
      summary: A coupon as buyers see it
      security: []
      responses:
        "200":
          description: A CDN may keep it for a second, but never past the sale's start or end.
          headers:
            ETag: {required: true, schema: {type: string}}
            Cache-Control: {required: true, schema: {type: string}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Page"}}}
        "304": {description: Unchanged since the `If-None-Match`.}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Busy"}
  /v1/coupons/{id}/claims:
    servers: [{url: "http://127.0.0.1:8080"}]
    parameters: [$ref: "#/components/parameters/CouponId"]
    post:
      tags: [buyers]
      operationId: claim
      summary: Claim a coupon
      description: |
        Safe to send again. A request without a key repeats the buyer's live claim without a key,
        so a double click never takes twice. A buyer takes more, up to the limit, with a new key.
      security: [{jwt: []}, {header: []}]
      parameters:
        - name: Idempotency-Key
          in: header
          description: Scoped to the buyer and the coupon. It lasts as long as its claim.
          schema: {$ref: "#/components/schemas/Opaque"}
        - $ref: "#/components/parameters/Pass"
        - name: Prefer
          in: header
          description: With `respond-async`, a first request is answered before the commit.
          schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                quantity: {type: integer, minimum: 1, maximum: 1000000000, description: "Default: 1."}
      responses:
        "200":
          description: A repeat. It is the same claim as it stands now, so read its `status`.
          content: {application/json: {schema: {$ref: "#/components/schemas/Claim"}}}
        "201":
          description: Won and committed.
          content: {application/json: {schema: {$ref: "#/components/schemas/Claim"}}}
        "202":
          description: Pending, and not a promise. Send the same request after `Retry-After`.
          headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Claim"}}}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthenticated"}
        "403":
          description: "`not_eligible`: not in the coupon's groups or list, or blocked."
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        "404": {$ref: "#/components/responses/NotFound"}
        "409":
          description: |
            Nothing was taken, and the key is not used up. `code` is the first that applies of
            `limit_reached`, `not_started`, `ended`, `paused`, `sold_out` and `not_enough_stock`.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422":
          description: A repeat with another quantity.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/Busy"}
    get:
      tags: [buyers]
      operationId: myClaimsOnCoupon
      summary: The caller's claims on a coupon, pending ones too
      security: [{jwt: []}, {header: []}]
      responses:
        "200":
          description: Oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [claims]
                properties:
                  claims: {type: array, items: {$ref: "#/components/schemas/Claim"}}
        "401": {$ref: "#/components/responses/Unauthenticated"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/Busy"}
  /v1/coupons/{id}/entries:
    servers: [{url: "http://127.0.0.1:8080"}]
    parameters: [$ref: "#/components/parameters/CouponId"]
    post:
      tags: [buyers]
      operationId: enter
      summary: Enter the draw, or join the waitlist
      description: >-
        Safe to send again. A buyer has one entry.
      security: [{jwt: []}, {header: []}]
      parameters:
        - $ref: "#/components/parameters/Pass"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                quantity: {type: integer, minimum: 1, description: "Default: 1."}
      responses:
        "200":
          description: A repeat. It is the same entry as it stands now.
          content: {application/json: {schema: {$ref: "#/components/schemas/Entry"}}}
        "201":
          description: Entered and committed.
          content: {application/json: {schema: {$ref: "#/components/schemas/Entry"}}}
        "403":
          description: "`not_eligible` or `challenge_required`."
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        "409":
          description: "`no_line`, a limit, or a sale that is not open."
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      tags: [buyers]
      operationId: ownEntries
      summary: The caller's entries
      security: [{jwt: []}, {header: []}]
      responses:
        "200":
          description: The caller's entries, oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [entries]
                properties:
                  entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      tags: [buyers]
      operationId: leave
      summary: Leave the line
      security: [{jwt: []}, {header: []}]
      responses:
        "200":
          description: The caller's entries, oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [entries]
                properties:
                  entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/coupons/{id}/passes:
    servers: [{url: "http://127.0.0.1:8080"}]
    parameters: [$ref: "#/components/parameters/CouponId"]
    post:
      tags: [buyers]
      operationId: pass
      summary: Trade a captcha's response for a pass
      security: [{jwt: []}, {header: []}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [response]
              properties:
                response: {type: string}
      responses:
        "200":
          description: For this buyer and coupon. Send it as `X-Pass`.
          content:
            application/json:
              schema:
                type: object
                required: [pass, expiresAt]
                properties:
                  pass: {type: string}
                  expiresAt: {$ref: "#/components/schemas/Time"}
        "403":
          description: The captcha service refused the response.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/coupons/{id}/draw:
    servers: [{url: "http://127.0.0.1:8080"}]
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [buyers]
      operationId: draw
      summary: A draw's public record
      security: []
      responses:
        "200":
          description: Each state adds fields.
          content: {application/json: {schema: {$ref: "#/components/schemas/Draw"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/coupons/{id}/draw/list:
    servers: [{url: "http://127.0.0.1:8080"}]
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [buyers]
      operationId: drawList
      summary: The frozen list
      security: []
      responses:
        "200":
          description: A line `id,quantity` for each entry, sorted by id. It never changes.
          content: {text/plain: {schema: {type: string}}}
        "409":
          description: It is not frozen yet.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/coupons/{id}/draw/results:
    servers: [{url: "http://127.0.0.1:8080"}]
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [buyers]
      operationId: drawResults
      summary: What became of the list's entries
      security: []
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: In the order of handing over. It grows as units come free.
          content:
            application/json:
              schema:
                type: object
                required: [results, next]
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      required: [entryId, outcome]
                      properties:
                        entryId: {type: string, format: uuid}
                        outcome: {type: string, enum: [won, passed_over, left]}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/Problem"}
  /v1/campaigns/{id}/mine:
    servers: [{url: "http://127.0.0.1:8080"}]
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [buyers]
      operationId: mineInCampaign
      summary: The caller's settled claims and their entries in a campaign
      security: [{jwt: []}, {header: []}]
      responses:
        "200":
          description: Those on coupons that are not yet published are left out.
          content:
            application/json:
              schema:
                type: object
                required: [claims, entries]
                properties:
                  claims: {type: array, items: {$ref: "#/components/schemas/Claim"}}
                  entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/campaigns/{id}:
    servers: [{url: "http://127.0.0.1:8080"}]
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [buyers]
      operationId: landingPage
      summary: A campaign's published coupons that have not ended, by start
      description: It is 404 until one of its coupons is published. Coupons that are not `listed` are left out.
      security: []
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 100}}
      responses:
        "200":
          description: It is cached as one coupon is. Past 1 MiB it has fewer coupons than `limit`.
          headers:
            ETag: {required: true, schema: {type: string}}
            Cache-Control: {required: true, schema: {type: string}}
          content:
            application/json:
              schema:
                type: object
                required: [id, title, timeZone, coupons, next]
                properties:
                  id: {$ref: "#/components/schemas/CouponId"}
                  title: {type: string}
                  timeZone: {type: string}
                  perBuyerLimit: {type: integer, description: "The campaign's limit for a buyer in all, if it has one."}
                  perBuyerDailyLimit: {type: integer, description: "The campaign's limit for a buyer in a day, if it has one."}
                  coupons: {type: array, items: {$ref: "#/components/schemas/Page"}}
                  next: {$ref: "#/components/schemas/Next"}
        "304": {description: Unchanged since the `If-None-Match`.}
        "400": {$ref: "#/components/responses/Invalid"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Busy"}
  /v1/claims:
    servers: [{url: "http://127.0.0.1:8080"}]
    get:
      tags: [buyers]
      operationId: myClaims
      summary: The caller's claims on all coupons
      security: [{jwt: []}, {header: []}]
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - name: status
          in: query
          explode: false
          schema: {type: array, items: {type: string, enum: [confirmed, locked, redeemed, cancelled, expired]}}
        - {name: order, in: query, schema: {type: string, enum: [oldest, newest], default: oldest}}
        - $ref: "#/components/parameters/Spendable"
        - {name: include, in: query, explode: false, schema: {type: array, items: {type: string, enum: [coupons, terms]}}}
      responses:
        "200":
          description: With `include`, a page ends early at 100 coupons or versions, or about 1 MiB of them.
          content:
            application/json:
              schema:
                type: object
                required: [claims, next]
                properties:
                  claims: {type: array, items: {$ref: "#/components/schemas/Claim"}}
                  coupons:
                    type: object
                    description: The coupons of these claims, by id. An unpublished one is left out.
                    additionalProperties:
                      type: object
                      required: [title]
                      properties:
                        title: {type: string}
                        details: {description: The shop's own JSON.}
                  next: {$ref: "#/components/schemas/Next"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthenticated"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/Busy"}
  /v1/time:
    servers: [{url: "http://127.0.0.1:8080"}]
    get:
      tags: [buyers]
      operationId: time
      summary: The server's clock, for countdowns
      security: []
      responses:
        "200":
          description: Never cached.
          content:
            application/json:
              schema:
                type: object
                required: [now]
                properties: {now: {$ref: "#/components/schemas/Time"}}
        "503": {$ref: "#/components/responses/Busy"}
  /v1/claims/{id}:
    servers: [{url: "http://127.0.0.1:8080"}]
    parameters: [$ref: "#/components/parameters/ClaimId"]
    delete:
      tags: [buyers]
      operationId: giveBack
      summary: Give back one of the caller's confirmed claims
      description: It cancels the claim and puts its units back on sale. A claim with a code is 409. Another buyer's claim is 404.
      security: [{jwt: []}, {header: []}]
      responses:
        "200":
          description: The cancelled claim, also on a repeat.
          content: {application/json: {schema: {$ref: "#/components/schemas/Claim"}}}
        "401": {$ref: "#/components/responses/Unauthenticated"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/WrongMove"}
        "429": {$ref: "#/components/responses/RateLimited"}
        "503": {$ref: "#/components/responses/Busy"}
  /v1/widget.js:
    servers: [{url: "http://127.0.0.1:8080"}]
    get:
      tags: [buyers]
      operationId: widget
      summary: The script of `<seckill-coupon>` and `<seckill-campaign>`
      security: []
      responses:
        "200":
          description: Fresh for five minutes. A cache may serve it for a day more while it asks again.
          headers:
            ETag: {required: true, schema: {type: string}}
            Cache-Control: {required: true, schema: {type: string}}
          content: {text/javascript: {schema: {type: string}}}
        "304": {description: Unchanged since the `If-None-Match`.}
        "503": {$ref: "#/components/responses/Busy"}
  /v1/widget.d.ts:
    servers: [{url: "http://127.0.0.1:8080"}]
    get:
      tags: [buyers]
      operationId: widgetTypes
      summary: TypeScript types for the widget's elements and events
      security: []
      responses:
        "200":
          description: Fresh for five minutes. A cache may serve it for a day more while it asks again.
          headers:
            ETag: {required: true, schema: {type: string}}
            Cache-Control: {required: true, schema: {type: string}}
          content: {text/plain: {schema: {type: string}}}
        "304": {description: Unchanged since the `If-None-Match`.}
        "503": {$ref: "#/components/responses/Busy"}

  /admin/v1/coupons:
    get:
      tags: [coupons]
      operationId: listCoupons
      summary: List coupons
      parameters:
        - {name: order, in: query, description: "With `start`, coupons come by their earliest start, and those without a start come first.", schema: {type: string, enum: [id, start], default: id}}
        - {name: q, in: query, description: Text that the id or title holds., schema: {type: string}}
        - {name: state, in: query, schema: {$ref: "#/components/schemas/State"}}
        - {name: pausedFirst, in: query, description: "In `state` and `counts`, take a coupon that is paused before its start as paused.", schema: {type: boolean, default: false}}
        - {name: archived, in: query, description: List the archived ones in place of the others., schema: {type: boolean, default: false}}
        - {name: campaignId, in: query, schema: {$ref: "#/components/schemas/CouponId"}}
        - {name: timeZone, in: query, description: "Of the times in a CSV export. Default: UTC.", schema: {type: string}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: "At most 500 at a time, and about 4 MiB. With `Accept: text/csv`, all that match, in the form that the import reads."
          content:
            application/json:
              schema:
                type: object
                required: [coupons, next]
                properties:
                  coupons: {type: array, items: {$ref: "#/components/schemas/Coupon"}}
                  counts:
                    type: object
                    description: Coupons in each state, over all pages. It heeds `q` and `campaignId`, but not `state`.
                    additionalProperties: {type: integer}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/import:
    post:
      tags: [coupons]
      operationId: importCoupons
      summary: Create and edit coupons from CSV or .xlsx, all rows or none
      description: A column that the file lacks leaves that field of a coupon as it is.
      security: [operator: [edit]]
      parameters:
        - {name: dryRun, in: query, description: Only show what would change., schema: {type: boolean, default: false}}
        - $ref: "#/components/parameters/Confirm"
        - {name: If-Match, in: header, description: "A dry run's `ETag`. It is 412 if a coupon in the file has changed since.", schema: {type: string}}
        - $ref: "#/components/parameters/Encoding"
        - $ref: "#/components/parameters/Column"
        - $ref: "#/components/parameters/OtherColumns"
        - $ref: "#/components/parameters/HiddenRows"
        - $ref: "#/components/parameters/TimeZone"
        - $ref: "#/components/parameters/DateOrder"
        - name: endOfDay
          in: query
          description: Read an end that is a date alone as the end of that day.
          schema: {type: boolean, default: false}
      requestBody:
        required: true
        description: Up to 10,000 coupons and 16 MiB. Those that exist may come to 32 MiB as stored.
        content:
          text/csv: {schema: {type: string}}
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
      responses:
        "200":
          description: What changed, or would.
          content: {application/json: {schema: {$ref: "#/components/schemas/Changes"}}}
        "400": {$ref: "#/components/responses/Invalid"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}:
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [coupons]
      operationId: getCoupon
      summary: Read a coupon
      responses:
        "200": {$ref: "#/components/responses/Coupon"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      tags: [coupons]
      operationId: putCoupon
      summary: Create a coupon, or replace its terms
      description: It accepts what `GET` answers, and passes over the read-only fields.
      security: [operator: [edit]]
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - {name: If-None-Match, in: header, description: Only create., schema: {type: string, const: "*"}}
        - $ref: "#/components/parameters/DryRun"
        - $ref: "#/components/parameters/Confirm"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Terms"}}}
      responses:
        "200": {$ref: "#/components/responses/Edited"}
        "201": {$ref: "#/components/responses/Edited"}
        "409": {$ref: "#/components/responses/BelowSold"}
        "412": {$ref: "#/components/responses/VersionMismatch"}
        default: {$ref: "#/components/responses/Problem"}
    patch:
      tags: [coupons]
      operationId: patchCoupon
      summary: Change some of a coupon's terms
      security: [operator: [edit]]
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/DryRun"
        - $ref: "#/components/parameters/Confirm"
      requestBody:
        required: true
        content:
          application/merge-patch+json:
            schema: {$ref: "#/components/schemas/MergePatch"}
            example: {totalStock: 2000}
      responses:
        "200": {$ref: "#/components/responses/Edited"}
        "409": {$ref: "#/components/responses/BelowSold"}
        "412": {$ref: "#/components/responses/VersionMismatch"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      tags: [coupons]
      operationId: deleteCoupon
      summary: Delete a coupon that never had a claim or an entry
      description: >-
        Its id can be used again.
      security: [operator: [edit]]
      parameters:
        - $ref: "#/components/parameters/IfMatch"
      responses:
        "200":
          description: It is gone.
          content:
            application/json:
              schema:
                type: object
                required: [id, deleted]
                properties:
                  id: {$ref: "#/components/schemas/CouponId"}
                  deleted: {type: boolean, const: true}
        "409":
          description: It has had a claim or an entry, and can only be archived.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/pause:
    parameters: [$ref: "#/components/parameters/CouponId"]
    post:
      tags: [coupons]
      operationId: pause
      summary: Stop a sale
      description: No new win commits once this has answered.
      security: [operator: [edit]]
      responses:
        "200": {$ref: "#/components/responses/Edited"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/resume:
    parameters: [$ref: "#/components/parameters/CouponId"]
    post:
      tags: [coupons]
      operationId: resume
      summary: Let a paused sale go on
      security: [operator: [edit]]
      responses:
        "200": {$ref: "#/components/responses/Edited"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/reissue:
    parameters: [$ref: "#/components/parameters/CouponId"]
    post:
      tags: [claims]
      operationId: reissue
      summary: Give a new claim for each that `validUntil` expired
      description: The new claim has the old one's units. It is safe to repeat.
      security: [operator: [operate]]
      responses:
        "200":
          description: "`skipped` counts the claims whose buyers are at a limit."
          content:
            application/json:
              schema:
                type: object
                required: [reissued, skipped]
                properties:
                  reissued: {type: integer}
                  skipped: {type: integer}
        "409":
          description: "`validUntil` is still past."
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/lists:
    get:
      tags: [claims]
      operationId: listLists
      summary: The lists of buyers, by name
      parameters: [$ref: "#/components/parameters/Cursor", $ref: "#/components/parameters/Limit"]
      responses:
        "200":
          description: "`blocked` is always among them."
          content:
            application/json:
              schema:
                type: object
                required: [lists, next]
                properties:
                  lists: {type: array, items: {$ref: "#/components/schemas/List"}}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/lists/{name}:
    parameters: [$ref: "#/components/parameters/ListName"]
    get:
      tags: [claims]
      operationId: getList
      summary: A list's buyers
      parameters: [$ref: "#/components/parameters/Cursor", $ref: "#/components/parameters/Limit"]
      responses:
        "200":
          description: In the order of their ids' bytes.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/List"
                  - type: object
                    required: [buyerIds, next]
                    properties:
                      buyerIds: {type: array, items: {$ref: "#/components/schemas/Opaque"}}
                      next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      tags: [claims]
      operationId: putList
      summary: Create or replace a list, all or nothing
      security: [operator: [edit]]
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/DryRun"
        - $ref: "#/components/parameters/Encoding"
        - $ref: "#/components/parameters/Column"
        - $ref: "#/components/parameters/Header"
        - $ref: "#/components/parameters/HiddenRows"
        - {name: exactIds, in: query, description: Keep ids exactly as they are given., schema: {type: boolean, default: false}}
      requestBody:
        required: true
        description: Up to a million buyers and 48 MiB. E-mail addresses are stored, and compared, in lower case.
        content:
          application/json:
            schema:
              type: object
              required: [buyerIds]
              properties:
                buyerIds: {type: array, items: {$ref: "#/components/schemas/OpaqueOrNumber"}}
          text/csv: {schema: {type: string}}
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
      responses:
        "200": {$ref: "#/components/responses/ChangedList"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/lists/{name}/buyers/{buyerId}:
    parameters:
      - $ref: "#/components/parameters/ListName"
      - {name: buyerId, in: path, required: true, schema: {$ref: "#/components/schemas/Opaque"}}
      - $ref: "#/components/parameters/IfMatch"
      - {name: exactIds, in: query, description: Keep ids exactly as they are given., schema: {type: boolean, default: false}}
    put:
      tags: [claims]
      operationId: addToList
      summary: Add a buyer to a list
      description: It holds on every instance within a second, and is safe to repeat. The role support may change only `blocked`.
      security: [operator: [support], operator: [edit]]
      responses:
        "200": {$ref: "#/components/responses/ChangedList"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      tags: [claims]
      operationId: removeFromList
      summary: Remove a buyer from a list
      description: It holds on every instance within a second, and is safe to repeat. The role support may change only `blocked`.
      security: [operator: [support], operator: [edit]]
      responses:
        "200": {$ref: "#/components/responses/ChangedList"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/lists/{name}/add:
    parameters: [$ref: "#/components/parameters/ListName"]
    post:
      tags: [claims]
      operationId: addManyToList
      summary: Add up to 10,000 buyers to a list
      description: All of them or none. It is safe to repeat. The role support may change only `blocked`.
      security: [operator: [support], operator: [edit]]
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/DryRun"
        - {name: exactIds, in: query, description: Keep ids exactly as they are given., schema: {type: boolean, default: false}}
        - $ref: "#/components/parameters/Encoding"
        - $ref: "#/components/parameters/Column"
        - $ref: "#/components/parameters/Header"
        - $ref: "#/components/parameters/HiddenRows"
      requestBody:
        required: true
        description: JSON, or a file with a column of buyers.
        content:
          application/json: {schema: {$ref: "#/components/schemas/ListChange"}}
          text/csv: {schema: {type: string}}
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
      responses:
        "200": {$ref: "#/components/responses/ChangedList"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/lists/{name}/remove:
    parameters: [$ref: "#/components/parameters/ListName"]
    post:
      tags: [claims]
      operationId: removeManyFromList
      summary: Remove up to 10,000 buyers from a list
      description: All of them or none. It is safe to repeat. The role support may change only `blocked`.
      security: [operator: [support], operator: [edit]]
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/DryRun"
        - {name: exactIds, in: query, description: Keep ids exactly as they are given., schema: {type: boolean, default: false}}
        - $ref: "#/components/parameters/Encoding"
        - $ref: "#/components/parameters/Column"
        - $ref: "#/components/parameters/Header"
        - $ref: "#/components/parameters/HiddenRows"
      requestBody:
        required: true
        description: JSON, or a file with a column of buyers.
        content:
          application/json: {schema: {$ref: "#/components/schemas/ListChange"}}
          text/csv: {schema: {type: string}}
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
      responses:
        "200": {$ref: "#/components/responses/ChangedList"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/campaigns:
    get:
      tags: [coupons]
      operationId: listCampaigns
      summary: List campaigns in id order
      parameters: [$ref: "#/components/parameters/Cursor", $ref: "#/components/parameters/Limit"]
      responses:
        "200":
          description: At most 1,000 at a time.
          content:
            application/json:
              schema:
                type: object
                required: [campaigns, next]
                properties:
                  campaigns: {type: array, items: {$ref: "#/components/schemas/Campaign"}}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/campaigns/{id}:
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [coupons]
      operationId: getCampaign
      summary: Read a campaign
      responses:
        "200": {$ref: "#/components/responses/Campaign"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      tags: [coupons]
      operationId: putCampaign
      summary: Create a campaign, or replace its terms
      security: [operator: [edit]]
      parameters: [$ref: "#/components/parameters/IfMatch", $ref: "#/components/parameters/DryRun"]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CampaignTerms"}}}
      responses:
        "200": {$ref: "#/components/responses/EditedCampaign"}
        "201": {$ref: "#/components/responses/EditedCampaign"}
        default: {$ref: "#/components/responses/Problem"}
    patch:
      tags: [coupons]
      operationId: patchCampaign
      summary: Change some of a campaign's terms
      security: [operator: [edit]]
      parameters: [$ref: "#/components/parameters/IfMatch", $ref: "#/components/parameters/DryRun"]
      requestBody:
        required: true
        content:
          application/merge-patch+json:
            schema: {$ref: "#/components/schemas/MergePatch"}
      responses:
        "200": {$ref: "#/components/responses/EditedCampaign"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/campaigns/{id}/pause:
    parameters: [$ref: "#/components/parameters/CouponId"]
    post:
      tags: [coupons]
      operationId: pauseCampaign
      summary: Stop the sale of all its coupons
      security: [operator: [edit]]
      responses:
        "200": {$ref: "#/components/responses/EditedCampaign"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/campaigns/{id}/resume:
    parameters: [$ref: "#/components/parameters/CouponId"]
    post:
      tags: [coupons]
      operationId: resumeCampaign
      summary: End a campaign's pause. A coupon's own pause stays
      security: [operator: [edit]]
      responses:
        "200": {$ref: "#/components/responses/EditedCampaign"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/revisions:
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [coupons]
      operationId: revisions
      summary: Who changed a coupon, and to what
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: Newest first, at most 500 at a time.
          content:
            application/json:
              schema:
                type: object
                required: [revisions, next]
                properties:
                  revisions:
                    type: array
                    items:
                      type: object
                      required: [version, at, actor, terms]
                      properties:
                        version: {type: integer}
                        at: {$ref: "#/components/schemas/Time"}
                        actor: {type: string}
                        terms: {$ref: "#/components/schemas/Terms"}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/audit:
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [operations]
      operationId: audit
      summary: Compare a coupon's shelf in Redis with the ledger
      responses:
        "200":
          description: In units. At rest, `sold`, `pending` and `shelfStock` add up to `totalStock`.
          content:
            application/json:
              schema:
                type: object
                required: [totalStock, sold, pending, shelfStock, consistent, shards, warnings]
                properties:
                  totalStock: {type: integer}
                  sold: {type: integer, description: "All that is taken, `soldStock` included."}
                  pending: {type: integer}
                  shelfStock: {type: integer}
                  consistent: {type: boolean}
                  shards: {type: integer, description: 0 while there is no shelf.}
                  warnings: {type: array, items: {type: string}, description: Unsafe server settings.}
                  decidedBy: {type: string, enum: [shelf, ledger], description: "`ledger` while the coupon sells directly."}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/preheat:
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [operations]
      operationId: preheatState
      summary: How far a coupon is preheated
      responses:
        "200": {$ref: "#/components/responses/Warmth"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      tags: [operations]
      operationId: preheat
      summary: Load a coupon into Redis now; safe during a sale
      security: [operator: [operate]]
      responses:
        "200": {$ref: "#/components/responses/Warmth"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/preheat:
    post:
      tags: [operations]
      operationId: preheatDue
      summary: Preheat all coupons that are due
      security: [operator: [operate]]
      parameters:
        - name: withinMinutes
          in: query
          description: Count as due what starts this soon.
          schema: {type: integer, minimum: 0, maximum: 527040}
      responses:
        "200": {$ref: "#/components/responses/Run"}
        "202":
          description: Not done within 5 s. Follow it at `Location`.
          headers: {Location: {required: true, schema: {type: string}}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/preheat/runs:
    get:
      tags: [operations]
      operationId: preheatRuns
      summary: The latest runs of preheat
      responses:
        "200":
          description: The newest 20.
          content:
            application/json:
              schema:
                type: object
                required: [runs]
                properties:
                  runs: {type: array, items: {$ref: "#/components/schemas/Run"}}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/preheat/runs/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      tags: [operations]
      operationId: preheatRun
      summary: One run of preheat
      responses:
        "200": {$ref: "#/components/responses/Run"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/interest:
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [operations]
      operationId: interest
      summary: The demand for a coupon before its sale
      responses:
        "200": {$ref: "#/components/responses/Interest"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      tags: [operations]
      operationId: reportInterest
      summary: Report the sign-ups and reservations that the shop has counted
      security: [operator: [operate]]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: Totals. At least one is needed.
              properties:
                signUps: {type: integer, minimum: 0}
                reservations: {type: integer, minimum: 0}
      responses:
        "200": {$ref: "#/components/responses/Interest"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/rehearsals:
    post:
      tags: [operations]
      operationId: beginRehearsal
      summary: Create a coupon for `seckill rush`, with a key for its made-up buyers
      description: >-
        A buyer sends `Authorization: Rehearsal KEY.NUMBER`, which opens only this coupon's claims and entries.
        The key and the sale end after 15 s, unless they are renewed. At most 100 rehearsals run at once.
      security: [operator: [operate]]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [totalStock]
              properties:
                totalStock: {type: integer, minimum: 0}
                perBuyerLimit: {type: integer, minimum: 1, description: "Default: 1."}
                draw:
                  type: object
                  required: [at]
                  properties:
                    at: {$ref: "#/components/schemas/Time"}
                    beacon: {type: string, enum: [drand, none], description: "Default: drand."}
      responses:
        "201": {$ref: "#/components/responses/Rehearsal"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/rehearsals/{id}/renew:
    parameters: [$ref: "#/components/parameters/CouponId"]
    post:
      tags: [operations]
      operationId: renewRehearsal
      summary: Keep a rehearsal open for the next 15 s
      description: It is 404 once the rehearsal has lapsed or ended.
      security: [operator: [operate]]
      responses:
        "200": {$ref: "#/components/responses/Rehearsal"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/rehearsals/{id}:
    parameters: [$ref: "#/components/parameters/CouponId"]
    delete:
      tags: [operations]
      operationId: endRehearsal
      summary: End a rehearsal's key and its coupon's sale
      description: It is 404 if they have ended already.
      security: [operator: [operate]]
      responses:
        "200": {$ref: "#/components/responses/Rehearsal"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/hot-keys:
    get:
      tags: [operations]
      operationId: hotKeys
      summary: The coupons that are read most
      responses:
        "200":
          description: Hottest first.
          content:
            application/json:
              schema:
                type: object
                required: [hotKeys]
                properties:
                  hotKeys:
                    type: array
                    items:
                      type: object
                      required: [key, perSecond]
                      properties:
                        key: {$ref: "#/components/schemas/CouponId"}
                        perSecond: {type: integer}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/live:
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [operations]
      operationId: live
      summary: A sale's last minutes, summed over all instances
      parameters:
        - {name: seconds, in: query, schema: {type: integer, minimum: 1, maximum: 900, default: 60}}
      responses:
        "200":
          description: Each array has one item for each second, starting at `from`.
          content:
            application/json:
              schema:
                type: object
                required: [from, answers, stockLeft]
                properties:
                  from: {$ref: "#/components/schemas/Time"}
                  answers:
                    type: object
                    propertyNames:
                      type: string
                      enum: [won, entered, repeated, pending, sold_out, closed, limit_reached, rate_limited, busy, invalid]
                    additionalProperties: {type: array, items: {type: integer}}
                  stockLeft: {type: array, items: {type: [integer, "null"]}}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/actions:
    get:
      tags: [staff]
      operationId: listActions
      summary: The trail of what staff changed and exported
      description: Newest first. A page ends early once it holds about 2 MiB. Checkout's moves are in each claim's history instead.
      parameters:
        - {name: actor, in: query, description: "A person's `email` or `sub`, or a token's name.", schema: {type: string}}
        - {name: subject, in: query, description: Such as `coupons/d11` or `lists/blocked`., schema: {type: string}}
        - {name: from, in: query, description: "A time with its zone, or a day in UTC. It is included.", schema: {type: string}}
        - {name: to, in: query, description: As `from`., schema: {type: string}}
        - {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [actions, next]
                properties:
                  actions: {type: array, items: {$ref: "#/components/schemas/Action"}}
                  next: {type: [string, "null"]}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/me:
    get:
      tags: [operations]
      operationId: me
      summary: The caller's name and roles
      responses:
        "200":
          description: Who is asking.
          content:
            application/json:
              schema:
                type: object
                required: [name, role, roles, now, down]
                properties:
                  down: {type: array, description: The servers that did not answer this instance's last probe., items: {type: string, enum: [kafka, ledger, redis]}}
                  name: {type: string}
                  role: {$ref: "#/components/schemas/Role"}
                  roles: {type: array, description: "A person may have several. `role` is the last of them.", items: {$ref: "#/components/schemas/Role"}}
                  now: {$ref: "#/components/schemas/Time"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/check:
    get:
      tags: [operations]
      operationId: checkServers
      summary: Check the servers before a sale
      responses:
        "200": {$ref: "#/components/responses/Checkup"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/check:
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [operations]
      operationId: checkSale
      summary: Check the servers and one coupon before its sale
      responses:
        "200": {$ref: "#/components/responses/Checkup"}
        default: {$ref: "#/components/responses/Problem"}

  /admin/v1/coupons/{id}/claims:
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [claims]
      operationId: listClaims
      summary: List or export a coupon's claims
      parameters:
        - {name: timeZone, in: query, description: Of an export's times., schema: {type: string, default: UTC}}
        - {name: moves, in: query, description: Add the time of each move to an export., schema: {type: boolean, default: false}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: "A page, oldest first. With `Accept: text/csv`, all of them as a stream."
          content:
            application/json: {schema: {$ref: "#/components/schemas/ClaimPage"}}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/claims/import:
    parameters: [$ref: "#/components/parameters/CouponId"]
    post:
      tags: [claims]
      operationId: importHolders
      summary: Take over an earlier system's holders, all or none
      description: >-
        They draw down `soldStock` and raise no event. Safe to repeat. A spreadsheet's locked and
        redeemed claims stay so, under their orders.
      security: [operator: [operate]]
      parameters:
        - name: dryRun
          in: query
          description: Gives the same answer and saves nothing. For a spreadsheet only.
          schema: {type: boolean, default: false}
        - $ref: "#/components/parameters/Encoding"
        - $ref: "#/components/parameters/Column"
        - $ref: "#/components/parameters/OtherColumns"
        - $ref: "#/components/parameters/HiddenRows"
        - $ref: "#/components/parameters/TimeZone"
        - $ref: "#/components/parameters/DateOrder"
        - {name: endOfDay, in: query, description: Read an end that is a date alone as the end of that day., schema: {type: boolean, default: false}}
        - name: exactIds
          in: query
          description: Keep the spaces, quotes and apostrophes around buyers' ids.
          schema: {type: boolean, default: false}
      requestBody:
        required: true
        description: Up to 100,000 holders and 16 MiB. An export of claims is taken as it is.
        content:
          application/json:
            schema:
              type: object
              required: [claims]
              properties:
                claims:
                  type: array
                  items:
                    type: object
                    required: [buyerId]
                    properties:
                      buyerId: {$ref: "#/components/schemas/OpaqueOrNumber"}
                      quantity: {type: integer, minimum: 1, description: "Default: 1."}
                      claimedAt: {$ref: "#/components/schemas/Time"}
          text/csv: {schema: {type: string}}
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
      responses:
        "200":
          description: "`unchanged` counts the buyers that an earlier import brought."
          content:
            application/json:
              schema:
                type: object
                required: [imported, unchanged, warnings]
                properties:
                  imported: {type: integer}
                  unchanged: {type: integer}
                  warnings: {$ref: "#/components/schemas/Warnings"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/claims:
    get:
      tags: [claims]
      operationId: findClaims
      summary: The claims that meet all the filters
      description: >-
        Give a buyer, an order, a code or a status. A buyer's pending claims are included. With only
        `status` and `couponId`, a page may be short or empty and still have a `next`.
      parameters:
        - {name: buyerId, in: query, schema: {$ref: "#/components/schemas/Opaque"}}
        - {name: orderId, in: query, description: "Locked or redeemed for it now, or refunded for it.", schema: {$ref: "#/components/schemas/Opaque"}}
        - {name: code, in: query, description: In any letter case., schema: {$ref: "#/components/schemas/Opaque"}}
        - name: status
          in: query
          explode: false
          schema: {type: array, items: {type: string, enum: [pending, confirmed, locked, redeemed, cancelled, expired]}}
        - {name: couponId, in: query, schema: {$ref: "#/components/schemas/CouponId"}}
        - $ref: "#/components/parameters/Spendable"
        - {name: include, in: query, description: "A page then ends early at 100 versions of coupons, or about 1 MiB of terms.", schema: {type: string, enum: [terms]}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": {$ref: "#/components/responses/ClaimPage"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/claims/{id}:
    parameters: [$ref: "#/components/parameters/ClaimId"]
    get:
      tags: [claims]
      operationId: getClaim
      summary: One claim with its history
      responses:
        "200":
          description: The moves are oldest first.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/MovedClaim"
                  - type: object
                    required: [history]
                    properties:
                      lockedUntil: {$ref: "#/components/schemas/Time"}
                      history:
                        type: array
                        items:
                          type: object
                          required: [version, move, at, actor]
                          properties:
                            version: {type: integer}
                            move: {type: string, enum: [confirm, lock, unlock, redeem, refund, partial_refund, cancel, expire]}
                            amount: {$ref: "#/components/schemas/Amount"}
                            at: {$ref: "#/components/schemas/Time"}
                            actor: {type: string}
                            orderId: {$ref: "#/components/schemas/Opaque"}
                            reason: {type: string}
                            restocked: {type: boolean, description: On the move that ended the claim.}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/claims/{id}/lock:
    parameters: [$ref: "#/components/parameters/ClaimId"]
    post:
      tags: [claims]
      operationId: lock
      summary: Hold a confirmed claim for an order that awaits payment
      security: [operator: [checkout]]
      requestBody: {$ref: "#/components/requestBodies/Order"}
      responses:
        "200": {$ref: "#/components/responses/Moved"}
        "409": {$ref: "#/components/responses/WrongMove"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/claims/{id}/unlock:
    parameters: [$ref: "#/components/parameters/ClaimId"]
    post:
      tags: [claims]
      operationId: unlock
      summary: Free a locked claim
      security: [operator: [checkout]]
      requestBody: {$ref: "#/components/requestBodies/Order"}
      responses:
        "200": {$ref: "#/components/responses/Moved"}
        "409": {$ref: "#/components/responses/WrongMove"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/claims/{id}/redeem:
    parameters: [$ref: "#/components/parameters/ClaimId"]
    post:
      tags: [claims]
      operationId: redeem
      summary: Spend a confirmed or locked claim on an order
      security: [operator: [checkout]]
      requestBody: {$ref: "#/components/requestBodies/Order"}
      responses:
        "200": {$ref: "#/components/responses/Moved"}
        "409": {$ref: "#/components/responses/WrongMove"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/claims/{id}/refund:
    parameters: [$ref: "#/components/parameters/ClaimId"]
    post:
      tags: [claims]
      operationId: refund
      summary: Give a redeemed claim back to its buyer
      security: [operator: [checkout]]
      parameters:
        - {name: Idempotency-Key, in: header, description: A partial refund needs one., schema: {$ref: "#/components/schemas/Opaque"}}
      requestBody: {$ref: "#/components/requestBodies/Order"}
      responses:
        "200": {$ref: "#/components/responses/Moved"}
        "409": {$ref: "#/components/responses/WrongMove"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/codes/redeem:
    post:
      tags: [claims]
      operationId: redeemCode
      summary: Spend the claim that has a code
      security: [operator: [checkout]]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              title: CodeRedemption
              type: object
              required: [code, orderId]
              properties:
                code: {$ref: "#/components/schemas/OpaqueOrNumber"}
                orderId: {$ref: "#/components/schemas/OpaqueOrNumber"}
                buyerId: {$ref: "#/components/schemas/OpaqueOrNumber"}
                amount: {$ref: "#/components/schemas/Amount"}
      responses:
        "200": {$ref: "#/components/responses/Moved"}
        "409": {$ref: "#/components/responses/WrongMove"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/claims/{id}/cancel:
    parameters: [$ref: "#/components/parameters/ClaimId"]
    post:
      tags: [claims]
      operationId: cancel
      summary: Take a confirmed claim away
      security: [operator: [support]]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                reason: {type: string}
                restock: {type: boolean, description: "Put its units back on sale. Default: true."}
      responses:
        "200": {$ref: "#/components/responses/Moved"}
        "409": {$ref: "#/components/responses/WrongMove"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/orders/{orderId}/lock:
    parameters: [$ref: "#/components/parameters/OrderId"]
    post:
      tags: [claims]
      operationId: lockOrder
      summary: Hold all of these claims for an order, or none
      security: [operator: [checkout]]
      requestBody: {$ref: "#/components/requestBodies/WholeOrder"}
      responses:
        "200": {$ref: "#/components/responses/MovedOrder"}
        "409": {$ref: "#/components/responses/WrongMove"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/orders/{orderId}/unlock:
    parameters: [$ref: "#/components/parameters/OrderId"]
    post:
      tags: [claims]
      operationId: unlockOrder
      summary: Free all of these claims, or none
      security: [operator: [checkout]]
      requestBody: {$ref: "#/components/requestBodies/WholeOrder"}
      responses:
        "200": {$ref: "#/components/responses/MovedOrder"}
        "409": {$ref: "#/components/responses/WrongMove"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/orders/{orderId}/redeem:
    parameters: [$ref: "#/components/parameters/OrderId"]
    post:
      tags: [claims]
      operationId: redeemOrder
      summary: Spend all of these claims, or none
      security: [operator: [checkout]]
      requestBody: {$ref: "#/components/requestBodies/WholeOrder"}
      responses:
        "200": {$ref: "#/components/responses/MovedOrder"}
        "409": {$ref: "#/components/responses/WrongMove"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/orders/{orderId}/refund:
    parameters: [$ref: "#/components/parameters/OrderId"]
    post:
      tags: [claims]
      operationId: refundOrder
      summary: Refund all of these claims, or none
      security: [operator: [checkout]]
      parameters:
        - {name: Idempotency-Key, in: header, description: A partial refund needs one., schema: {$ref: "#/components/schemas/Opaque"}}
      requestBody: {$ref: "#/components/requestBodies/WholeOrder"}
      responses:
        "200": {$ref: "#/components/responses/MovedOrder"}
        "409": {$ref: "#/components/responses/WrongMove"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/entries:
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [claims]
      operationId: listEntries
      summary: List or export a coupon's line
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
        - {name: timeZone, in: query, description: Of an export's times., schema: {type: string, default: UTC}}
      responses:
        "200":
          description: "In order of arrival. With `Accept: text/csv`, all of them as a stream."
          content:
            application/json:
              schema:
                type: object
                required: [entries, entered, waiting, next]
                properties:
                  entries:
                    type: array
                    items: {$ref: "#/components/schemas/Entrant"}
                  entered: {type: integer, description: All of the line's entries.}
                  waiting: {type: integer, description: Those that wait or that lost once the sale has ended.}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/entries/{entryId}:
    parameters:
      - $ref: "#/components/parameters/CouponId"
      - {name: entryId, in: path, required: true, schema: {type: string, format: uuid}}
    delete:
      tags: [support]
      operationId: removeEntry
      summary: Take an entry out of the line
      description: Safe to send again. It is 409 for an entry that has won, was passed over, or has lost.
      security: [operator: [support]]
      parameters:
        - {name: reason, in: query, description: For the trail., schema: {type: string, maxLength: 500}}
      responses:
        "200":
          description: The entry, which has left.
          content: {application/json: {schema: {$ref: "#/components/schemas/Entrant"}}}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/draw:
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [claims]
      operationId: getDraw
      summary: A draw's public record, also before the coupon is published
      responses:
        "200":
          description: As on the public port. It has the secret only once the draw is made.
          content: {application/json: {schema: {$ref: "#/components/schemas/Draw"}}}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/codes:
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [coupons]
      operationId: listCodes
      summary: A coupon's uploaded codes, in the order in which they are given
      description: >-
        It needs a token that may see codes. A withdrawal moves codes, so pages that are read during
        one may miss some. A page may be short and still have a `next`.
      parameters:
        - {name: status, in: query, schema: {type: string, enum: [unused, given]}}
        - $ref: "#/components/parameters/Cursor"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: "A page, or with `Accept: text/csv` all of them."
          content:
            application/json:
              schema:
                type: object
                required: [codes, next]
                properties:
                  codes:
                    type: array
                    items:
                      type: object
                      required: [code, status]
                      properties:
                        code: {$ref: "#/components/schemas/Opaque"}
                        status: {type: string, enum: [unused, given]}
                        claimId: {type: string, format: uuid}
                  next: {$ref: "#/components/schemas/Next"}
        "409":
          description: The coupon's `codes` is not `uploaded`.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      tags: [coupons]
      operationId: uploadCodes
      summary: Add codes, and raise `totalStock` by the new ones
      description: >-
        Up to a million for a coupon, and 48 MiB. An upload that breaks off is finished by sending it
        again.
      security: [operator: [edit]]
      parameters:
        - $ref: "#/components/parameters/DryRun"
        - $ref: "#/components/parameters/Encoding"
        - $ref: "#/components/parameters/Column"
        - $ref: "#/components/parameters/Header"
        - $ref: "#/components/parameters/HiddenRows"
        - $ref: "#/components/parameters/ExactCodes"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [codes]
              properties:
                codes: {type: array, items: {$ref: "#/components/schemas/OpaqueOrNumber"}}
          text/csv: {schema: {type: string}}
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
      responses:
        "200":
          description: "`known` counts those that it had already, in any letter case."
          content:
            application/json:
              schema:
                type: object
                required: [added, known, totalStock, remaining, warnings]
                properties:
                  added: {type: integer}
                  known: {type: integer}
                  totalStock: {type: integer}
                  remaining: {type: integer}
                  dryRun: {type: boolean}
                  first: {type: array, description: "In a dry run, the first codes that were read.", items: {type: string}}
                  warnings: {$ref: "#/components/schemas/Warnings"}
        "409":
          description: A code is another coupon's, or this one's `codes` is not `uploaded`.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/archive:
    parameters: [$ref: "#/components/parameters/CouponId"]
    post:
      tags: [coupons]
      operationId: archive
      summary: Hide a coupon and end its sale; its claims can still be spent
      security: [operator: [edit]]
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/DryRun"
      responses:
        "200": {$ref: "#/components/responses/Edited"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/unarchive:
    parameters: [$ref: "#/components/parameters/CouponId"]
    post:
      tags: [coupons]
      operationId: unarchive
      summary: Undo archiving
      security: [operator: [edit]]
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/DryRun"
      responses:
        "200": {$ref: "#/components/responses/Edited"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/codes/withdraw:
    parameters: [$ref: "#/components/parameters/CouponId"]
    post:
      tags: [coupons]
      operationId: withdrawCodes
      summary: Remove unused codes, and lower `totalStock` by them
      description: >-
        It is safe during a sale: once it answers, no withdrawn code is given, and another coupon may
        take it. A withdrawal that breaks off is finished by sending it again.
      security: [operator: [edit]]
      parameters:
        - $ref: "#/components/parameters/DryRun"
        - $ref: "#/components/parameters/Encoding"
        - $ref: "#/components/parameters/Column"
        - $ref: "#/components/parameters/Header"
        - $ref: "#/components/parameters/HiddenRows"
        - $ref: "#/components/parameters/ExactCodes"
      requestBody:
        required: true
        description: Either `codes`, in any letter case, or `all`, or a file of codes.
        content:
          application/json:
            schema:
              type: object
              properties:
                codes: {type: [array, "null"], items: {$ref: "#/components/schemas/OpaqueOrNumber"}}
                all: {type: boolean}
          text/csv: {schema: {type: string}}
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
      responses:
        "200":
          description: "`given` counts the codes that claims have, which stay. `unknown` counts those that the coupon lacks."
          content:
            application/json:
              schema:
                type: object
                required: [withdrawn, given, unknown, totalStock, remaining, dryRun, warnings]
                properties:
                  withdrawn: {type: integer}
                  given: {type: integer}
                  unknown: {type: integer}
                  totalStock: {type: integer}
                  remaining: {type: integer}
                  dryRun: {type: boolean}
                  warnings: {$ref: "#/components/schemas/Warnings"}
        "409":
          description: The coupon's `codes` is not `uploaded`, or its draw is frozen.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/coupons/{id}/grants:
    parameters: [$ref: "#/components/parameters/CouponId"]
    post:
      tags: [support]
      operationId: grant
      summary: Give a claim to one buyer, or to many
      description: >-
        It heeds the stock and `perBuyerLimit`, but no time, pause, eligibility or limit of a campaign.
        It has no hold. The same key, buyer and coupon again is 200. With `extra`, a support token gets
        403 past 10 units in a grant, or 100 grants of a coupon in 24 hours. With `buyerIds` or a file, each buyer
        has an outcome, and a call that breaks off is finished by sending it again.
      security: [operator: [support]]
      parameters:
        - {name: Idempotency-Key, in: header, required: true, schema: {$ref: "#/components/schemas/Opaque"}}
        - $ref: "#/components/parameters/DryRun"
        - {name: exactIds, in: query, description: Keep the spaces and quotes around buyers' ids., schema: {type: boolean, default: false}}
        - $ref: "#/components/parameters/Encoding"
        - $ref: "#/components/parameters/Column"
        - $ref: "#/components/parameters/Header"
        - $ref: "#/components/parameters/HiddenRows"
        - {name: reason, in: query, description: Only with a file., schema: {type: string, maxLength: 500}}
        - {name: quantity, in: query, description: Only with a file., schema: {type: integer, minimum: 1}}
        - {name: extra, in: query, description: Only with a file., schema: {type: boolean}}
      requestBody:
        description: JSON with either `buyerId` or `buyerIds`, or a file of up to 10,000 buyers with the other fields in the query.
        content:
          application/json:
            schema:
              type: object
              properties:
                buyerId: {$ref: "#/components/schemas/OpaqueOrNumber"}
                buyerIds: {type: [array, "null"], maxItems: 10000, items: {$ref: "#/components/schemas/OpaqueOrNumber"}}
                reason: {type: string, maxLength: 500}
                quantity: {type: integer, minimum: 1, description: "Default: 1."}
                extra: {type: boolean, description: "Raise the stock by its units and pass the limit. A cancel lowers the stock again. Default: false."}
          text/csv: {schema: {type: string}}
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
      responses:
        "200":
          description: The claim that this key made before, the answer of a dry run, or the outcomes of many buyers.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Granted"}
        "201": {$ref: "#/components/responses/Moved"}
        "409":
          description: No stock or code is left, the buyer is at the limit, or `validUntil` has passed.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/claims/cancel:
    post:
      tags: [support]
      operationId: cancelMany
      summary: Cancel claims by their ids, or by their buyers
      description: >-
        Give `claimIds`, or `buyerIds` with `couponId` or `campaignId`. A call that breaks off is
        finished by sending it again.
      security: [operator: [support]]
      parameters:
        - $ref: "#/components/parameters/DryRun"
        - {name: exactIds, in: query, description: Keep the spaces and quotes around buyers' ids., schema: {type: boolean, default: false}}
        - $ref: "#/components/parameters/Encoding"
        - $ref: "#/components/parameters/Column"
        - $ref: "#/components/parameters/Header"
        - $ref: "#/components/parameters/HiddenRows"
        - {name: couponId, in: query, description: Only with a file., schema: {$ref: "#/components/schemas/CouponId"}}
        - {name: campaignId, in: query, description: Only with a file., schema: {$ref: "#/components/schemas/CouponId"}}
        - {name: restock, in: query, description: Only with a file., schema: {type: boolean}}
        - {name: reason, in: query, description: Only with a file., schema: {type: string, maxLength: 500}}
        - {name: block, in: query, description: Only with a file., schema: {type: boolean}}
      requestBody:
        description: JSON, or a file of up to 10,000 buyers with the other fields in the query.
        content:
          application/json:
            schema:
              type: object
              properties:
                buyerIds: {type: [array, "null"], maxItems: 10000, items: {$ref: "#/components/schemas/OpaqueOrNumber"}}
                claimIds: {type: [array, "null"], maxItems: 10000, items: {type: string, format: uuid}}
                couponId: {$ref: "#/components/schemas/CouponId"}
                campaignId: {$ref: "#/components/schemas/CouponId"}
                restock: {type: boolean, description: "Default: true."}
                reason: {type: string, maxLength: 500}
                block: {type: boolean, description: "First put the buyers on the list `blocked`. Default: false."}
          text/csv: {schema: {type: string}}
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
      responses:
        "200":
          description: Each claim's outcome, oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [dryRun, counts, blocked, entries, claims, warnings]
                properties:
                  dryRun: {type: boolean}
                  counts: {type: object, description: By outcome., additionalProperties: {type: integer}}
                  blocked: {type: integer}
                  buyersWithoutClaims: {type: array, description: The given buyers who have no claim on that coupon or campaign., items: {type: string}}
                  entries: {type: integer, description: The waiting entries of `buyerIds` that left their lines.}
                  claims:
                    type: array
                    items:
                      type: object
                      required: [id, outcome]
                      properties:
                        id: {type: string, format: uuid}
                        couponId: {$ref: "#/components/schemas/CouponId"}
                        buyerId: {$ref: "#/components/schemas/Opaque"}
                        outcome: {type: string, enum: [cancelled, already_cancelled, not_found, locked, redeemed, expired]}
                        restocked: {type: boolean}
                  warnings: {$ref: "#/components/schemas/Warnings"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/buyers/{buyerId}:
    parameters: [{name: buyerId, in: path, required: true, schema: {$ref: "#/components/schemas/Opaque"}}]
    get:
      tags: [support]
      operationId: getBuyer
      summary: One buyer's claims, entries, lists and block
      responses:
        "200":
          description: An id that nobody has gives empty lists and the warning `unknown_buyer`.
          content:
            application/json:
              schema:
                type: object
                required: [buyerId, claims, entries, lists, blocked, warnings]
                properties:
                  buyerId: {$ref: "#/components/schemas/Opaque"}
                  claims: {type: array, description: "The newest 10,000, oldest first.", items: {$ref: "#/components/schemas/Claim"}}
                  entries: {type: array, description: Oldest first., items: {$ref: "#/components/schemas/Entry"}}
                  lists: {type: array, description: The names of the buyer's lists other than `blocked`., items: {type: string}}
                  blocked: {type: boolean}
                  warnings: {$ref: "#/components/schemas/Warnings"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      tags: [support]
      operationId: erase
      summary: Replace a buyer's id with a random one
      description: >-
        In claims, entries, lists, reasons, stored events and Redis. `blocked` keeps a hash, so the buyer stays blocked.
        It is 409 while the buyer has a locked claim, and names the order. It cannot be undone, and is safe to repeat.
      security: [operator: [operate]]
      responses:
        "200":
          description: How many claims and lists had the id.
          content:
            application/json:
              schema:
                type: object
                required: [claims, lists, warnings]
                properties:
                  claims: {type: integer}
                  lists: {type: integer}
                  warnings: {$ref: "#/components/schemas/Warnings"}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/reports/claims:
    get:
      tags: [support]
      operationId: report
      summary: Units that moved, by day and coupon
      description: >-
        Each move counts on the day of its commit. At most 100,000 rows.
      parameters:
        - {name: campaignId, in: query, schema: {$ref: "#/components/schemas/CouponId"}}
        - {name: couponId, in: query, schema: {$ref: "#/components/schemas/CouponId"}}
        - {name: from, in: query, description: The first day., schema: {type: string, format: date}}
        - {name: to, in: query, description: The last day., schema: {type: string, format: date}}
        - {name: timeZone, in: query, description: "Such as Asia/Shanghai. Default: the campaign's, or UTC.", schema: {type: string}}
      responses:
        "200":
          description: "With `Accept: text/csv`, the rows as a file."
          content:
            application/json:
              schema:
                type: object
                required: [timeZone, rows]
                properties:
                  timeZone: {type: string}
                  rows:
                    type: array
                    items:
                      type: object
                      required: [day, couponId, issued, redeemed, refunded, cancelled, expired]
                      properties:
                        day: {type: string, format: date}
                        couponId: {$ref: "#/components/schemas/CouponId"}
                        issued: {type: integer}
                        redeemed: {type: integer}
                        refunded: {type: integer}
                        cancelled: {type: integer}
                        expired: {type: integer}
                        restocked: {type: integer, description: Those cancelled or expired that went back on sale.}
                        imported: {type: integer, description: Those issued that an earlier system had sold.}
                        reissued: {type: integer, description: Those issued that make good an expired claim.}
                        redeemedAmount: {type: integer, format: int64, description: The sum of the amounts of redeems.}
                        refundedAmount: {type: integer, format: int64, description: The sum of the amounts of full and partial refunds.}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/campaigns/{id}/claims:
    parameters: [$ref: "#/components/parameters/CouponId"]
    get:
      tags: [support]
      operationId: exportCampaign
      summary: Export a campaign's claims, with the time of each move
      parameters:
        - {name: timeZone, in: query, description: "Such as Asia/Shanghai. Default: the campaign's, or UTC.", schema: {type: string}}
      responses:
        "200":
          description: A stream, by coupon and then oldest first.
          content: {text/csv: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/events:
    get:
      tags: [events]
      operationId: feed
      summary: Events in order, with no gap
      parameters:
        - {name: after, in: query, description: "The `next` of an earlier answer, or `latest`. Default: before the oldest event.", schema: {type: string}}
        - $ref: "#/components/parameters/Limit"
        - {name: wait, in: query, description: Seconds to hold an empty answer., schema: {type: integer, minimum: 0, maximum: 30, default: 0}}
      responses:
        "200":
          description: At most about 4 MiB, so a short page may not be the last.
          content:
            application/json:
              schema:
                type: object
                required: [events, next]
                properties:
                  events: {type: array, items: {$ref: "#/components/schemas/Event"}}
                  next: {type: string}
        "410":
          description: Events after this position are past their retention, or the ledger has lost events before it. The detail says where to go on.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/webhooks:
    get:
      tags: [events]
      operationId: webhooks
      summary: Each webhook's lag and failures
      responses:
        "200":
          description: Those in this instance's settings.
          content:
            application/json:
              schema:
                type: object
                required: [webhooks]
                properties:
                  webhooks: {type: array, items: {$ref: "#/components/schemas/Webhook"}}
        default: {$ref: "#/components/responses/Problem"}
  /admin/v1/webhooks/{name}/replay:
    parameters: [{name: name, in: path, required: true, schema: {$ref: "#/components/schemas/CouponId"}}]
    post:
      tags: [events]
      operationId: replay
      summary: Enable a webhook, and send again what failed
      security: [operator: [operate]]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                from: {$ref: "#/components/schemas/Time", description: Also send every event since then.}
      responses:
        "200":
          description: The webhook as it stands. It warns with `no_effect` if there was nothing to send.
          content:
            application/json:
              schema:
                title: ReplayedWebhook
                allOf:
                  - $ref: "#/components/schemas/Webhook"
                  - type: object
                    properties:
                      warnings: {$ref: "#/components/schemas/Warnings"}
        default: {$ref: "#/components/responses/Problem"}

  /sign-in:
    get:
      tags: [staff]
      operationId: signInMethods
      summary: Whether staff can sign in at a provider
      security: []
      responses:
        "200":
          description: It does not call the provider.
          content:
            application/json:
              schema: {type: object, required: [oidc], properties: {oidc: {type: boolean}}}
  /sign-in/start:
    get:
      tags: [staff]
      operationId: startSignIn
      summary: Where to send a person to sign in
      description: It is 503 while the provider does not answer, and 404 if there is none.
      security: []
      responses:
        "200":
          description: Add `redirect_uri`, `state`, `nonce`, `code_challenge` and `code_challenge_method` to the address.
          content:
            application/json:
              schema: {type: object, required: [authorizationUrl], properties: {authorizationUrl: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /sign-in/finish:
    post:
      tags: [staff]
      operationId: finishSignIn
      summary: Redeem the provider's code
      description: Check the `state` first. A person with no role gets 403.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [code, codeVerifier, nonce, redirectUri]
              properties:
                code: {type: string}
                codeVerifier: {type: string}
                nonce: {type: string}
                redirectUri: {type: string}
      responses:
        "200": {$ref: "#/components/responses/SignedIn"}
        default: {$ref: "#/components/responses/Problem"}
  /sign-in/renew:
    post:
      tags: [staff]
      operationId: renewSignIn
      summary: Get a new token, with the person's present roles
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [refreshToken], properties: {refreshToken: {type: string}}}
      responses:
        "200": {$ref: "#/components/responses/SignedIn"}
        default: {$ref: "#/components/responses/Problem"}
  /healthz:
    get:
      tags: [operations]
      operationId: health
      summary: Whether the process answers
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
  /readyz:
    get:
      tags: [operations]
      operationId: readiness
      summary: Whether to send it buyers
      description: An instance stays ready through an outage that all instances share.
      security: []
      responses:
        "200": {$ref: "#/components/responses/Health"}
        "503": {$ref: "#/components/responses/Health"}
  /metrics:
    get:
      tags: [operations]
      operationId: metrics
      summary: Metrics for Prometheus
      security: []
      responses:
        "200": {description: The text format., content: {text/plain: {schema: {type: string}}}}
  /openapi.yaml:
    get:
      tags: [operations]
      operationId: describe
      summary: This file
      security: []
      responses:
        "200": {description: OpenAPI 3.1., content: {application/yaml: {schema: {type: string}}}}

components:
  securitySchemes:
    operator:
      type: http
      scheme: bearer
      description: An admin token, or a JWT of the provider `admin.oidc.issuer` whose `aud` holds the client id. The roles are read, checkout, edit, support and operate. All may read, and operate may do everything. Only operate, support and a token with the setting `codes` see codes.
    jwt:
      type: http
      scheme: bearer
      bearerFormat: JWT
      description: In `jwt` mode. The buyer is `sub`, and their tier is `tier`.
    header:
      type: apiKey
      in: header
      name: X-User-Id
      description: In `header` mode, from a trusted source. The header that `auth.tierHeader` names gives the tier.

  parameters:
    CouponId: {name: id, in: path, required: true, schema: {$ref: "#/components/schemas/CouponId"}}
    ListName: {name: name, in: path, required: true, schema: {$ref: "#/components/schemas/CouponId"}}
    Pass: {name: X-Pass, in: header, description: For a coupon with a `challenge`., schema: {type: string}}
    OrderId: {name: orderId, in: path, required: true, schema: {$ref: "#/components/schemas/Opaque"}}
    ClaimId: {name: id, in: path, required: true, schema: {type: string, format: uuid}}
    Cursor: {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 10000, default: 100}}
    Spendable: {name: spendable, in: query, description: "Only the claims that checkout could spend now: confirmed, not expired, and past `validFrom`.", schema: {type: boolean, default: false}}
    DryRun: {name: dryRun, in: query, description: Answer as the edit would and save nothing., schema: {type: boolean, default: false}}
    Confirm:
      name: confirm
      in: query
      description: >-
        Lets a risky edit through, which otherwise gets 409 `confirmation_required` with `warnings`.
        Any edit is risky if it expires held claims at once. A `PUT` is if it leaves out the start
        of an upcoming sale, or the end of one that is over. An import is if a blank cell removes
        such an end, or a `publishAt` that is still ahead.
      schema: {type: boolean, default: false}
    IfMatch:
      name: If-Match
      in: header
      description: The `version` that it must still have, bare or in quotes.
      schema: {type: string}
    Encoding:
      name: encoding
      in: query
      description: Of a CSV file, such as GB18030.
      schema: {type: string, default: UTF-8}
    Column: {name: column, in: query, description: The heading of a file's column of ids or codes., schema: {type: string}}
    Header: {name: header, in: query, description: False for a file that is one column of values., schema: {type: boolean, default: true}}
    OtherColumns: {name: otherColumns, in: query, description: Skip unknown headings and list them in a warning., schema: {type: string, enum: [ignore]}}
    HiddenRows: {name: hiddenRows, in: query, description: A workbook with hidden rows is refused without it., schema: {type: string, enum: [include, skip]}}
    ExactCodes: {name: exactIds, in: query, description: Take each cell as a code just as it is written., schema: {type: boolean, default: false}}
    TimeZone:
      name: timeZone
      in: query
      description: Of a CSV file's times that have none, such as Asia/Shanghai.
      schema: {type: string}
    DateOrder:
      name: dateOrder
      in: query
      description: Of a CSV file's dates such as 03/04/2028.
      schema: {type: string, enum: [dmy, mdy, ymd]}

  headers:
    RetryAfter: {required: true, description: In seconds., schema: {type: integer}}

  requestBodies:
    Order:
      required: true
      content:
        application/json:
          schema:
            title: OrderMove
            type: object
            required: [buyerId, orderId]
            properties:
              buyerId: {$ref: "#/components/schemas/OpaqueOrNumber"}
              orderId: {$ref: "#/components/schemas/OpaqueOrNumber"}
              lockSeconds: {type: integer, minimum: 1, description: A lock ends by itself after this long.}
              restore: {type: boolean, description: "If false a refund also cancels without restocking. Default: true."}
              amount: {$ref: "#/components/schemas/Amount"}
              partial: {type: boolean, description: "If true a refund only records the amount, and the claim stays redeemed. Default: false."}
    WholeOrder:
      required: true
      content:
        application/json:
          schema:
            title: WholeOrderMove
            type: object
            required: [buyerId, claimIds]
            properties:
              buyerId: {$ref: "#/components/schemas/OpaqueOrNumber"}
              claimIds: {type: array, minItems: 1, maxItems: 100, items: {type: string, format: uuid}}
              lockSeconds: {type: integer, minimum: 1, description: A lock ends by itself after this long.}
              restore: {type: boolean, description: "If false a refund also cancels without restocking. Default: true."}
              amounts:
                type: [object, "null"]
                description: The amount of each claim, by its id.
                additionalProperties: {$ref: "#/components/schemas/Amount"}
              partial: {type: boolean, description: "If true a refund only records the amount, and the claim stays redeemed. Default: false."}

  responses:
    SignedIn:
      description: The provider's ID token, which is the bearer token of later requests.
      content:
        application/json:
          schema:
            type: object
            required: [token, name, roles]
            properties:
              token: {type: string}
              refreshToken: {type: string, description: Only if the provider gave one.}
              name: {type: string}
              roles: {type: array, items: {$ref: "#/components/schemas/Role"}}
    Coupon:
      description: The coupon as it stands.
      headers:
        ETag: {required: true, description: Its `version` in quotes., schema: {type: string}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Coupon"}}}
    Edited:
      description: The coupon after the edit.
      headers:
        ETag: {description: Its `version` in quotes. A dry run has none., schema: {type: string}}
      content:
        application/json:
          schema:
            title: EditedCoupon
            allOf:
              - $ref: "#/components/schemas/Coupon"
              - type: object
                required: [warnings]
                properties: {warnings: {$ref: "#/components/schemas/Warnings"}}
    Campaign:
      description: The campaign as it stands.
      content: {application/json: {schema: {$ref: "#/components/schemas/Campaign"}}}
    ChangedList:
      description: The list after the change. A dry run has the present `version`, which is 0 for a new list.
      content:
        application/json:
          schema:
            title: ChangedList
            allOf:
              - $ref: "#/components/schemas/List"
              - type: object
                required: [warnings]
                properties:
                  dryRun: {type: boolean}
                  changed: {type: integer, description: "How many buyers were added or removed, or would be. A replacement has no count."}
                  previousSize: {type: integer, description: "In a dry run, how many buyers it would replace."}
                  first: {type: array, description: "In a dry run, the first buyers that were read.", items: {type: string}}
                  warnings: {$ref: "#/components/schemas/Warnings"}
    EditedCampaign:
      description: The campaign after the edit.
      content:
        application/json:
          schema:
            title: EditedCampaign
            allOf:
              - $ref: "#/components/schemas/Campaign"
              - type: object
                required: [warnings]
                properties: {warnings: {$ref: "#/components/schemas/Warnings"}}
    ClaimPage:
      description: Oldest first.
      content: {application/json: {schema: {$ref: "#/components/schemas/ClaimPage"}}}
    Moved:
      description: The claim after the move. The same call again is also 200.
      content: {application/json: {schema: {$ref: "#/components/schemas/MovedClaim"}}}
    MovedOrder:
      description: The claims after the move, in the order given. The same call again is also 200.
      content:
        application/json:
          schema:
            title: MovedOrder
            type: object
            required: [orderId, claims]
            properties:
              orderId: {$ref: "#/components/schemas/Opaque"}
              claims: {type: array, items: {$ref: "#/components/schemas/MovedClaim"}}
    Warmth:
      description: For the coupon's present version.
      content:
        application/json:
          schema:
            title: Warmth
            type: object
            required: [couponId, state, hot]
            properties:
              couponId: {$ref: "#/components/schemas/CouponId"}
              state:
                type: string
                enum: [waiting, details, ready, failed]
                description: "`details` is the page alone; `ready` is the stock too."
              hot: {type: boolean}
              warmedAt: {$ref: "#/components/schemas/Time"}
              nextAt: {$ref: "#/components/schemas/Time"}
              attempts: {type: integer}
              error: {type: string}
    Rehearsal:
      description: The rehearsal.
      content:
        application/json:
          schema:
            type: object
            required: [couponId, expiresAt]
            properties:
              couponId: {$ref: "#/components/schemas/CouponId"}
              key: {type: string, description: Only when the rehearsal begins.}
              expiresAt: {$ref: "#/components/schemas/Time"}
    Run:
      description: The run as it stands.
      content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
    Interest:
      description: The counts so far.
      content:
        application/json:
          schema:
            title: Interest
            type: object
            required: [views, signUps, reservations, hot]
            properties:
              views: {type: integer}
              signUps: {type: integer}
              reservations: {type: integer}
              forecast:
                type: integer
                description: The sum of the three that is expected at `startsAt`. Absent unless that is ahead.
              hot: {type: boolean}
    Checkup:
      description: The findings. `ok` means that none is `fail`.
      content:
        application/json:
          schema:
            title: Checkup
            type: object
            required: [ok, checks]
            properties:
              ok: {type: boolean}
              checks:
                type: array
                items:
                  allOf:
                    - $ref: "#/components/schemas/MessageParts"
                    - type: object
                      required: [name, status, detail]
                      properties:
                        name: {type: string}
                        status: {type: string, enum: [ok, warn, fail]}
                        detail: {type: string}
                        advice: {type: string, description: What to do.}
                        code: {type: string, description: "Names what was found, unless the status is `ok`. It never changes."}
                        accepted: {type: boolean, description: "The setting `check.accept` lists the code, so the status is `warn`."}
    Health:
      description: How the instance stands.
      content:
        application/json:
          schema:
            title: Health
            type: object
            required: [status]
            properties: {status: {type: string, enum: [up, ready, unready]}}
    Problem:
      description: Refused. 401 is a missing or wrong token, 403 too low a role, and 503 a server that is unavailable or too much work at once.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Invalid:
      description: Not valid. `detail` names the field, and `errors` lists the mistakes in a CSV file.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unauthenticated:
      description: The buyer is not known.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    NotFound:
      description: There is no such coupon.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    TooLarge:
      description: The body is too large.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    BelowSold:
      description: The stock would be below what is sold, or the edit needs `confirm`.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    VersionMismatch:
      description: The coupon has another version than was expected.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    WrongMove:
      description: Another buyer or order, or a move that the claim's status does not allow.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    RateLimited:
      description: Too many requests.
      headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Busy:
      description: Busy. A claim may yet become a win, so send the same request again.
      headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}

  schemas:
    Action:
      type: object
      required: [id, at, actor, action, subject]
      properties:
        id: {type: string}
        at: {$ref: "#/components/schemas/Time"}
        actor: {type: string}
        action: {type: string, description: "Such as `coupon.edit`, `list.remove` or `export`. docs/reference/staff.md lists them all."}
        subject: {type: string}
        reason: {type: string}
        before: {type: object, additionalProperties: true, description: "What changed, as it was. Its members depend on the action."}
        after: {type: object, additionalProperties: true}
    Role: {type: string, enum: [read, checkout, edit, support, operate]}
    CouponId: {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$"}
    Opaque: {type: string, minLength: 1, maxLength: 128, description: Case-sensitive text.}
    OpaqueOrNumber:
      description: A whole number counts as its digits.
      oneOf: [$ref: "#/components/schemas/Opaque", type: integer]
    ListChange:
      type: object
      required: [buyerIds]
      properties:
        buyerIds: {type: array, minItems: 1, maxItems: 10000, items: {$ref: "#/components/schemas/OpaqueOrNumber"}}
    MessageParts:
      type: object
      description: What an English sentence was made from, so that a client can word it in another language.
      properties:
        reason:
          type: string
          description: Names what the sentence says, more finely than `code`. A later release may add reasons.
          examples: [below_sold]
        field: {type: string, description: The member or parameter of the request that is at fault., examples: [totalStock]}
        arguments:
          type: object
          description: The sentence's other values, by name. `row` is a row of a file, and `index` a position in the array `field`.
          additionalProperties: {type: string}
          examples: [{sold: "412"}]
    Warnings:
      type: array
      description: What the operator should know. Up to 20 of a kind, then one that counts the rest.
      items:
        allOf:
          - $ref: "#/components/schemas/MessageParts"
          - type: object
            required: [code, detail]
            properties:
              code: {type: string, description: A later release may add codes., examples: [similar_id]}
              detail: {type: string}
    MergePatch:
      type: object
      description: A JSON Merge Patch (RFC 7396) of the terms. It has the fields to change, and null removes one.
      additionalProperties: true
    Time: {type: string, format: date-time}
    Next: {type: [string, "null"], description: The cursor of the next page; null on the last.}
    State: {type: string, enum: [upcoming, open, paused, sold_out, ended], description: "`sold_out` can reopen."}
    Rate:
      type: object
      required: [perSecond, burst]
      properties:
        perSecond: {type: number, minimum: 0.001, maximum: 1000000000}
        burst: {type: integer, minimum: 1, maximum: 1000000000}
    Terms:
      type: object
      required: [title, totalStock]
      properties:
        title: {type: string, minLength: 1, maxLength: 256}
        totalStock: {type: integer, minimum: 0, maximum: 1000000000}
        perBuyerLimit: {type: integer, minimum: 1, maximum: 1000000000, description: "Default: 1."}
        startsAt: {$ref: "#/components/schemas/Time", description: Without it the sale is on now.}
        endsAt: {$ref: "#/components/schemas/Time", description: Without it the sale runs until paused.}
        details: {description: "The shop's own JSON, up to 64 KiB."}
        soldStock:
          type: integer
          minimum: 0
          description: Units sold elsewhere. Set at creation; an edit may repeat it or leave it out.
        paused: {type: boolean, description: An edit that leaves it out keeps it as it is.}
        holdSeconds:
          type: integer
          minimum: 1
          description: A claim that is not locked or redeemed in this time expires, and restocks.
        validFrom: {$ref: "#/components/schemas/Time", description: When claims can first be spent.}
        validUntil:
          $ref: "#/components/schemas/Time"
          description: When claims expire without restocking. Selling stops then too.
        campaignId:
          type: [string, "null"]
          description: A campaign that exists. A `PUT` keeps this field and those up to `grantsOnly` if it leaves them out; null clears one.
        publishAt: {type: [string, "null"], format: date-time, description: Until then the public port answers 404.}
        groups:
          type: [array, "null"]
          description: Only buyers in one of these may claim.
          minItems: 1
          maxItems: 64
          items: {$ref: "#/components/schemas/Opaque"}
        allowList: {type: [string, "null"], description: Only buyers on this list may claim.}
        listed:
          type: [boolean, "null"]
          description: Whether its campaign's landing page shows it. If unset, it does unless there is an `allowList`.
        earlyAccess:
          type: [object, "null"]
          description: An earlier start for these groups.
          required: [groups, startsAt]
          properties:
            groups: {type: array, minItems: 1, maxItems: 64, items: {$ref: "#/components/schemas/Opaque"}}
            startsAt: {$ref: "#/components/schemas/Time"}
        reclaim:
          type: [boolean, "null"]
          description: It is true unless set. If false, cancelled and expired claims still count toward every limit. One that expired with codes always does.
        validSeconds:
          type: [integer, "null"]
          minimum: 1
          description: A new claim can be spent for this long. It then expires, and restocks nothing.
        codes:
          type: [string, "null"]
          enum: [generated, uploaded, null]
          description: Each unit of a claim has a code. Fixed once there is a claim.
        waitlist:
          type: [boolean, "null"]
          description: If true, buyers may line up once it is sold out.
        draw:
          type: [object, "null"]
          description: Buyers enter from startsAt, and are put in order by lot. It implies a waitlist.
          required: [at]
          properties:
            at: {$ref: "#/components/schemas/Time"}
            beacon: {type: string, enum: [drand, none], description: "Default: drand."}
        challenge:
          type: [boolean, "null"]
          description: If true, claiming or entering needs a pass.
        countsTowardCampaign:
          type: [boolean, "null"]
          description: It is true unless set. If false, its campaign's limits neither count nor refuse its claims.
        grantsOnly:
          type: [boolean, "null"]
          description: If true, it is not on public sale. Its holders see it in their wallets. It cannot go with a draw or a waitlist.
        archived: {type: boolean, readOnly: true}
        hot: {type: boolean, description: "Treat it as in demand from the start. Default: false."}
        cacheStrategy: {type: string, enum: [logical, mutex, refresh], description: "Default: logical."}
        shards: {type: integer, minimum: 1, maximum: 64, description: Automatic without it.}
        limits:
          type: object
          description: Token buckets in place of those in the settings.
          properties:
            buyer:
              type: [object, "null"]
              description: By tier.
              additionalProperties: {$ref: "#/components/schemas/Rate"}
            address: {$ref: "#/components/schemas/Rate"}
            coupon: {$ref: "#/components/schemas/Rate"}
    List:
      type: object
      required: [name, version, size]
      properties:
        name: {$ref: "#/components/schemas/CouponId"}
        version: {type: integer, description: It grows with each change.}
        size: {type: integer}
        updatedAt: {$ref: "#/components/schemas/Time"}
        updatedBy: {type: string}
    Amount:
      type: integer
      format: int64
      minimum: 0
      maximum: 1000000000000
      description: What a redeem took off, or what a refund gave back, in the currency's smallest unit.
    CampaignTerms:
      type: object
      required: [title]
      properties:
        title: {type: string, minLength: 1, maxLength: 256}
        timeZone: {type: string, description: "Whose midnight turns the day. Default: UTC.", examples: [Asia/Shanghai]}
        perBuyerLimit: {type: integer, minimum: 1, description: Units over all its coupons.}
        perBuyerDailyLimit: {type: integer, minimum: 1, description: The same for one day.}
        budget:
          type: [integer, "null"]
          format: int64
          minimum: 1
          description: The campaign pauses once `spent` reaches this. An edit that leaves it out keeps it, and null removes it.
        paused: {type: boolean, description: An edit that leaves it out keeps it as it is.}
    Campaign:
      allOf:
        - $ref: "#/components/schemas/CampaignTerms"
        - type: object
          required: [id, version, timeZone, paused, spent, createdAt, updatedAt, updatedBy]
          properties:
            spent: {type: integer, format: int64, description: "Its coupons' redeemed amounts, less the refunded ones."}
            pausedBy: {type: string, enum: [budget], description: It is there while the budget is what pauses the campaign.}
            id: {$ref: "#/components/schemas/CouponId"}
            version: {type: integer, description: It grows with each edit.}
            createdAt: {$ref: "#/components/schemas/Time"}
            updatedAt: {$ref: "#/components/schemas/Time"}
            updatedBy: {type: string}
    Coupon:
      allOf:
        - $ref: "#/components/schemas/Terms"
        - type: object
          required: [id, version, state, sold, remaining, createdAt, updatedAt]
          properties:
            id: {$ref: "#/components/schemas/CouponId"}
            version: {type: integer, description: It grows with each edit.}
            state: {$ref: "#/components/schemas/State"}
            sold: {type: integer}
            remaining: {type: integer}
            createdAt: {$ref: "#/components/schemas/Time"}
            updatedAt: {$ref: "#/components/schemas/Time"}
            pausedByCampaign: {type: boolean, description: "True if its campaign is paused, and it is not paused itself."}
            soldOutAt: {$ref: "#/components/schemas/Time"}
    Page:
      type: object
      required: [id, version, title, totalStock, perBuyerLimit, state, remaining]
      properties:
        id: {$ref: "#/components/schemas/CouponId"}
        version: {type: integer}
        title: {type: string}
        totalStock: {type: integer}
        perBuyerLimit: {type: integer}
        startsAt: {$ref: "#/components/schemas/Time"}
        endsAt: {$ref: "#/components/schemas/Time"}
        holdSeconds: {type: integer}
        validFrom: {$ref: "#/components/schemas/Time"}
        validUntil: {$ref: "#/components/schemas/Time"}
        campaignId: {$ref: "#/components/schemas/CouponId"}
        groups: {type: array, items: {type: string}}
        earlyAccess:
          type: object
          description: Until the coupon's own `startsAt`, its `state` is `upcoming` for everybody.
          required: [groups, startsAt]
          properties:
            groups: {type: array, items: {type: string}}
            startsAt: {$ref: "#/components/schemas/Time"}
        validSeconds: {type: integer}
        reclaim: {type: boolean}
        waitlist: {type: boolean}
        draw:
          type: object
          properties:
            at: {$ref: "#/components/schemas/Time"}
            beacon: {type: string, enum: [drand, none]}
        challenge: {type: boolean}
        countsTowardCampaign: {type: boolean, description: Only if it is false.}
        lineMoves: {type: integer, description: "It grows by at least one whenever an entry stops waiting. It is left out while it is 0."}
        details: {description: The shop's own JSON.}
        paused: {type: boolean, const: true, description: "Only while `state` is `upcoming`: the sale is paused, and will not open by itself."}
        state: {$ref: "#/components/schemas/State"}
        remaining: {type: integer, description: At most 3 s old while Redis is up.}
    Run:
      type: object
      required: [id, trigger, state, requestedAt, horizon, total, warmed, failed]
      properties:
        id: {type: string}
        trigger: {type: string, enum: [schedule, cron, operator]}
        state: {type: string, enum: [waiting, running, done]}
        requestedAt: {$ref: "#/components/schemas/Time"}
        horizon: {$ref: "#/components/schemas/Time", description: Sales that start by then are due.}
        startedAt: {$ref: "#/components/schemas/Time"}
        finishedAt: {$ref: "#/components/schemas/Time"}
        total: {type: integer}
        warmed: {type: integer}
        failed: {type: integer}
    Claim:
      type: object
      required: [id, couponId, buyerId, quantity, status, claimedAt, version, couponVersion]
      properties:
        id: {type: string, format: uuid, description: Provisional while the claim is pending.}
        couponId: {$ref: "#/components/schemas/CouponId"}
        buyerId: {$ref: "#/components/schemas/Opaque"}
        quantity: {type: integer, minimum: 1}
        status: {type: string, enum: [pending, confirmed, locked, redeemed, cancelled, expired]}
        claimedAt: {$ref: "#/components/schemas/Time"}
        version: {type: integer, description: It grows with each move.}
        couponVersion: {type: integer, description: The coupon's version when it was claimed.}
        origin:
          type: string
          enum: [claim, draw, waitlist, grant, import, reissue]
          description: How the claim came to be. Only the events that release 0.1.0 stored lack it.
        expiresAt: {$ref: "#/components/schemas/Time"}
        orderId: {$ref: "#/components/schemas/Opaque"}
        redeemedAt: {$ref: "#/components/schemas/Time"}
        codes:
          type: array
          items: {$ref: "#/components/schemas/Opaque"}
          description: One for each unit, if the coupon has codes. A pending claim has none yet. Left out for an admin token that may not see codes.
        terms: {$ref: "#/components/schemas/WonTerms"}
    WonTerms:
      type: object
      description: Only with `include=terms`. A buyer gets none while the coupon is unpublished.
      required: [title]
      properties:
        title: {type: string, description: As it was when the claim was won.}
        details: {description: "The shop's own JSON, as it was when the claim was won."}
        validFrom: {$ref: "#/components/schemas/Time", description: As it is now.}
    Entry:
      type: object
      required: [id, couponId, quantity, status, enteredAt]
      properties:
        id: {type: string, format: uuid}
        couponId: {$ref: "#/components/schemas/CouponId"}
        quantity: {type: integer}
        status: {type: string, enum: [waiting, won, left, passed_over, lost]}
        enteredAt: {$ref: "#/components/schemas/Time"}
        position: {type: integer, minimum: 1, description: Among those who wait once the order is known.}
        claim: {$ref: "#/components/schemas/Claim"}
        reason: {type: string, enum: [not_eligible, limit_reached, campaign_limit_reached], description: Why it was passed over.}
    Entrant:
      allOf:
        - $ref: "#/components/schemas/Entry"
        - type: object
          required: [buyerId, number]
          properties:
            buyerId: {$ref: "#/components/schemas/Opaque"}
            number: {type: integer, description: Its place in the order of arrival.}
    Draw:
      type: object
      required: [state, at, commitment]
      properties:
        state: {type: string, enum: [open, frozen, drawn]}
        at: {$ref: "#/components/schemas/Time"}
        commitment: {type: string}
        beaconKey: {type: string}
        beaconRound: {type: integer}
        beaconAt: {$ref: "#/components/schemas/Time", description: The time of that round.}
        entries: {type: integer, description: From the freeze on as are the next three.}
        units: {type: integer}
        listHash: {type: string}
        frozenAt: {$ref: "#/components/schemas/Time"}
        servedAfter: {type: array, items: {type: string}, description: "From the freeze on, in a campaign with a limit: the coupons whose draws are served before this one. Unpublished, unlisted and archived ones are left out."}
        secret: {type: string, description: Once drawn as are the next two.}
        beaconSignature: {type: string}
        seed: {type: string}
        firstResults: {type: integer, description: How many results the hand-over of `units` came to once it has ended.}
    MovedClaim:
      allOf:
        - $ref: "#/components/schemas/Claim"
        - type: object
          properties:
            restocked: {type: boolean, description: Whether a dead claim's units went back on sale.}
            warnings: {$ref: "#/components/schemas/Warnings"}
    Granted:
      type: object
      description: >-
        For one buyer this is a claim, or in a dry run `grantedBefore` and what would be given. For many it has `counts` and `claims`.
        These are one schema, because the generated Java client cannot tell the objects of a `oneOf` apart.
      properties:
        id: {type: string, format: uuid}
        couponId: {$ref: "#/components/schemas/CouponId"}
        buyerId: {$ref: "#/components/schemas/Opaque"}
        quantity: {type: integer}
        status: {type: string, enum: [confirmed, locked, redeemed, cancelled, expired]}
        origin: {type: string, enum: [grant]}
        claimedAt: {$ref: "#/components/schemas/Time"}
        version: {type: integer}
        couponVersion: {type: integer}
        expiresAt: {$ref: "#/components/schemas/Time"}
        orderId: {$ref: "#/components/schemas/Opaque"}
        redeemedAt: {$ref: "#/components/schemas/Time"}
        codes: {type: array, items: {$ref: "#/components/schemas/Opaque"}}
        restocked: {type: boolean}
        dryRun: {type: boolean}
        grantedBefore: {type: boolean}
        counts: {type: object, description: By outcome., additionalProperties: {type: integer}}
        claims:
          type: array
          description: One for each buyer, in the order given.
          items:
            type: object
            required: [buyerId, outcome]
            properties:
              buyerId: {$ref: "#/components/schemas/Opaque"}
              outcome: {type: string, enum: [granted, already_granted, other_quantity, limit_reached, sold_out, wanted_by_line]}
              id: {type: string, format: uuid, description: "The claim's, if it exists."}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Event:
      type: object
      description: A CloudEvent, as in a webhook's body. Kafka has those of claims.
      required: [specversion, id, source, type, subject, time, datacontenttype, data]
      properties:
        specversion: {type: string, const: "1.0"}
        id: {type: string, description: "The same in every delivery of the event. For a claim, its id and version."}
        source: {type: string}
        type: {type: string, description: A later release may add types., examples: [claim.confirmed, draw.drawn, entry.not_drawn, entry.passed_over, entry.lost, coupon.sold_out, campaign.budget_reached, buyer.erased]}
        subject: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        datacontenttype: {type: string, const: application/json}
        data:
          type: object
          additionalProperties: true
          description: >-
            By the event's `type`: an EventClaim, a Draw, an EventEntry, an EventSoldOut, an EventBudgetReached
            or an EventErased. It is not an `anyOf`, because the generated Java client would read each as the first.
          x-anyOf:
            - $ref: "#/components/schemas/EventClaim"
            - $ref: "#/components/schemas/Draw"
            - $ref: "#/components/schemas/EventEntry"
            - $ref: "#/components/schemas/EventSoldOut"
            - $ref: "#/components/schemas/EventBudgetReached"
            - $ref: "#/components/schemas/EventErased"
    EventEntry:
      type: object
      required: [id, couponId, buyerId, quantity, status, enteredAt]
      properties:
        id: {type: string, format: uuid}
        couponId: {$ref: "#/components/schemas/CouponId"}
        campaignId: {type: string}
        buyerId: {type: string}
        quantity: {type: integer}
        status: {type: string, enum: [waiting, passed_over, lost]}
        enteredAt: {$ref: "#/components/schemas/Time"}
        reason: {type: string, enum: [not_eligible, limit_reached, campaign_limit_reached], description: Why it was passed over.}
    EventSoldOut:
      type: object
      required: [couponId, totalStock]
      properties:
        couponId: {$ref: "#/components/schemas/CouponId"}
        campaignId: {type: string}
        totalStock: {type: integer}
    EventBudgetReached:
      type: object
      required: [campaignId, budget, spent]
      properties:
        campaignId: {type: string}
        budget: {type: integer, format: int64}
        spent: {type: integer, format: int64}
    EventErased:
      type: object
      required: [buyerIdHash]
      properties:
        buyerIdHash: {type: string, description: "SHA-256, in lower-case hex, of `seckill erased buyer:` followed by the buyer's id."}
    EventClaim:
      allOf:
        - $ref: "#/components/schemas/Claim"
        - type: object
          properties:
            campaignId: {type: string, description: "The coupon's campaign at the time of the event, if it had one."}
    Webhook:
      type: object
      required: [name, types, disabled, lagSeconds, pending, retrying, failed, lost]
      properties:
        name: {type: string}
        types: {type: array, items: {type: string}, description: Empty for all but those of entries.}
        disabled: {type: boolean, description: It answered 410. A replay enables it.}
        lagSeconds: {type: number, description: The age of the oldest event that waits or is being retried.}
        pending: {type: integer, description: "Events of any type, from the oldest that it has yet to look at."}
        retrying: {type: integer, description: Events that have been failing for less than a day.}
        failed: {type: integer, description: Events that have been failing for longer. They are retried until their retention ends.}
        lost: {type: integer, description: Events that passed their retention undelivered.}
        lastDeliveryAt: {$ref: "#/components/schemas/Time"}
        lastFailureAt: {$ref: "#/components/schemas/Time"}
        lastFailure: {type: string}
        replayedAt: {$ref: "#/components/schemas/Time"}
        replayedBy: {type: string}
        pausedUntil: {type: string, format: date-time, description: Nothing is sent before this time. The endpoint asked for that with Retry-After.}
    ClaimPage:
      type: object
      required: [claims, next]
      properties:
        claims: {type: array, items: {$ref: "#/components/schemas/Claim"}}
        next: {$ref: "#/components/schemas/Next"}
        warnings: {$ref: "#/components/schemas/Warnings", description: Only if a look-up by `buyerId` alone finds nobody.}
    Changes:
      type: object
      required: [dryRun, created, updated, unchanged, coupons, warnings]
      properties:
        warnings: {$ref: "#/components/schemas/Warnings"}
        dryRun: {type: boolean}
        created: {type: integer}
        updated: {type: integer}
        unchanged: {type: integer}
        coupons:
          type: array
          items:
            type: object
            required: [row, id, action, changes]
            properties:
              row: {type: integer}
              id: {$ref: "#/components/schemas/CouponId"}
              action: {type: string, enum: [create, update, unchanged]}
              changes:
                type: array
                items:
                  type: object
                  required: [field]
                  properties:
                    field: {type: string}
                    from: {description: Left out if it was not set.}
                    to: {description: Left out if it is cleared.}
    Problem:
      allOf:
        - $ref: "#/components/schemas/MessageParts"
        - type: object
          description: RFC 9457.
          required: [title, status, code]
          properties:
            title: {type: string, description: "Fit to show a buyer: English or Chinese, by `Accept-Language`."}
            status: {type: integer}
            code:
              type: string
              enum: [invalid_request, unauthenticated, forbidden, not_found, method_not_allowed,
                limit_reached, not_started, ended, paused, sold_out, not_enough_stock, conflict,
                version_mismatch, too_large, idempotency_mismatch, rate_limited, internal, busy,
                not_eligible, campaign_limit_reached, gone, challenge_required, draw_only, no_line,
                confirmation_required]
            detail: {type: string}
            warnings: {$ref: "#/components/schemas/Warnings"}
            errors:
              type: array
              description: The mistakes in a CSV file, up to 1,000.
              items:
                allOf:
                  - $ref: "#/components/schemas/MessageParts"
                  - type: object
                    required: [cause]
                    properties:
                      row: {type: integer, description: As a spreadsheet numbers it.}
                      column: {type: string, description: The heading as the file spells it.}
                      cause: {type: string}
