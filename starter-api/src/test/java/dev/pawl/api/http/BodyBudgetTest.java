package dev.pawl.api.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.domain.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class BodyBudgetTest {
    private final BodyBudget budget = new BodyBudget(134 << 20, Duration.ZERO);

    @Test
    void aLargeBodyIsRefusedUntilAnotherIsDoneAndASmallOneNever() throws IOException {
        try (ApiRequest first = request(60 << 20)) {
            first.getInputStream();
            request(40 << 20).getInputStream();
            request(BodyBudget.FREE_BYTES).getInputStream();

            assertThatThrownBy(request(1 << 20)::getInputStream)
                    .isInstanceOfSatisfying(
                            Refusal.class,
                            busy -> assertThat(Problems.explain(busy).status()).isEqualTo(503));
        }
        assertThat(request(60 << 20).getInputStream()).isNotNull();
    }

    @Test
    void oneTenantLeavesRoomForAnother() {
        budget.reserve("greedy", ApiRequest.MAX_BYTES);

        assertThatThrownBy(() -> budget.reserve("greedy", 1 << 20)).isInstanceOf(Refusal.class);
        assertThatThrownBy(() -> budget.reserve("modest", 90 << 20)).isInstanceOf(Refusal.class);
        assertThat(budget.reserve("modest", 30 << 20)).isNotNull();
    }

    private ApiRequest request(long length) {
        HttpServletRequest declared = (HttpServletRequest) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {HttpServletRequest.class},
                (proxy, method, arguments) -> method.getName().equals("getContentLengthLong") ? length : null);
        return new ApiRequest(declared, budget);
    }
}
