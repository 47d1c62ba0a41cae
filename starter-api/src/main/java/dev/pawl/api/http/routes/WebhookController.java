package dev.pawl.api.http.routes;

import dev.pawl.api.http.LazyReply;
import dev.pawl.api.http.Prefer;
import dev.pawl.api.http.Replies;
import dev.pawl.core.webhook.DeliveryView;
import dev.pawl.core.webhook.WebhookRequest;
import dev.pawl.core.webhook.WebhookService;
import dev.pawl.core.webhook.WebhookView;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

@RestController
@RequestMapping("/v1/webhooks")
record WebhookController(WebhookService webhooks, Replies replies) {

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    WebhookView.WithSecret create(@RequestAttribute String tenant, @RequestBody WebhookRequest request) {
        return webhooks.create(tenant, request);
    }

    @GetMapping
    WebhookView.Listing list(@RequestAttribute String tenant) {
        return webhooks.list(tenant);
    }

    @GetMapping("/{id}")
    WebhookView get(@RequestAttribute String tenant, @PathVariable String id) {
        return webhooks.get(tenant, id);
    }

    @PatchMapping("/{id}")
    WebhookView change(@RequestAttribute String tenant, @PathVariable String id, @RequestBody WebhookRequest request) {
        return webhooks.change(tenant, id, request);
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(@RequestAttribute String tenant, @PathVariable String id) {
        webhooks.delete(tenant, id);
    }

    @PostMapping("/{id}/rotate")
    WebhookView.WithSecret rotate(@RequestAttribute String tenant, @PathVariable String id) {
        return webhooks.rotate(tenant, id);
    }

    @PostMapping("/{id}/test")
    CompletableFuture<ResponseEntity<DeliveryView>> test(
            @RequestAttribute String tenant,
            @PathVariable String id,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        Prefer wait = Prefer.parse(prefer);
        return accepted(wait, webhooks.test(tenant, id, wait.limit()));
    }

    @GetMapping("/{id}/deliveries")
    LazyReply<DeliveryView.Page> deliveries(
            @RequestAttribute String tenant,
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String before,
            @RequestParam(defaultValue = "50") int limit) {
        return replies.page(
                tenant,
                limit,
                25,
                (next, rows) -> webhooks.deliveries(
                        tenant, id, next.map(JsonNode::asString).orElse(before), rows));
    }

    @PostMapping("/{id}/deliveries/{delivery}/resend")
    CompletableFuture<ResponseEntity<DeliveryView>> resend(
            @RequestAttribute String tenant,
            @PathVariable String id,
            @PathVariable String delivery,
            @RequestHeader(name = "Prefer", required = false) @Nullable String prefer) {
        Prefer wait = Prefer.parse(prefer);
        return accepted(wait, webhooks.resend(tenant, id, delivery, wait.limit()));
    }

    private static CompletableFuture<ResponseEntity<DeliveryView>> accepted(
            Prefer wait, CompletableFuture<WebhookService.Sent> result) {
        return result.thenApply(sent -> wait.status(sent.attempted()).body(sent.delivery()));
    }
}
