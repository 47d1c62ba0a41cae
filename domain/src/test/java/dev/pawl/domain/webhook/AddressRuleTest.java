package dev.pawl.domain.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Literals are parsed, and nothing is looked up or dialled. */
class AddressRuleTest {
    private final AddressRule strict = new AddressRule(List.of());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.0.0.0",
                "10.1.2.3",
                "100.64.0.1",
                "127.0.0.1",
                "127.255.255.254",
                "169.254.1.1",
                "172.16.0.0",
                "172.31.255.255",
                "192.168.1.1",
                "198.19.0.1",
                "224.0.0.1",
                "255.255.255.255",
                "::",
                "::1",
                "fe80::1",
                "fec0::1",
                "fc00::1",
                "fd12::1",
                "ff02::1",
                "::ffff:10.0.0.1",
                "::10.0.0.1",
                "::ffff:0:10.0.0.1",
                "64:ff9b::10.0.0.1",
                "64:ff9b:1::1",
                "2002:a00:1::1",
                "2001::1",
                "2001:db8::1"
            })
    void refusesWhatIsNotPublic(String address) throws UnknownHostException {
        assertThat(strict.allows(InetAddress.getByName(address))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "9.255.255.255",
                "11.0.0.0",
                "100.128.0.0",
                "172.15.255.255",
                "172.32.0.0",
                "223.255.255.255",
                "2600::1",
                "2001:200::1",
                "::ffff:11.0.0.1",
                "64:ff9b::11.0.0.1"
            })
    void allowsWhatIsPublic(String address) throws UnknownHostException {
        assertThat(strict.allows(InetAddress.getByName(address))).isTrue();
    }

    @Test
    void aMappedAddressInADnsAnswerIsJudgedAsIpv4() throws UnknownHostException {
        InetAddress mapped =
                Inet6Address.getByAddress(null, HexFormat.of().parseHex("00000000000000000000ffff7f000001"), -1);
        assertThat(strict.allows(mapped)).isFalse();
        assertThat(new AddressRule(List.of("127.0.0.0/8")).allows(mapped)).isTrue();
    }

    @Test
    void anOperatorAllowsNetworksAndNoMore() throws UnknownHostException {
        AddressRule rule = new AddressRule(List.of("10.1.0.0/16", " ::1"));
        assertThat(rule.allows(InetAddress.getByName("10.1.255.1"))).isTrue();
        assertThat(rule.allows(InetAddress.getByName("::1"))).isTrue();
        assertThat(rule.allows(InetAddress.getByName("10.2.0.1"))).isFalse();
        assertThat(rule.allows(InetAddress.getByName("127.0.0.1"))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "10.0.0.0/33", "10/8", "::1/129"})
    void aMistypedNetworkIsNamed(String network) {
        assertThatThrownBy(() -> new AddressRule(List.of(network)))
                .hasMessageContainingAll(AddressRule.PROPERTY, network);
    }
}
