package dev.pawl.domain.webhook;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which addresses a webhook may reach: those of the public internet, and the networks that the operator allows. */
public final class AddressRule {
    public static final String PROPERTY = "pawl.webhooks.allowed-networks";

    private static final Pattern CIDR =
            Pattern.compile("(?:(\\d{1,3}(?:\\.\\d{1,3}){3})|(\\p{XDigit}*:[\\p{XDigit}:]+))(?:/(\\d{1,3}))?");

    private static final List<Network> UNICAST = networks("0.0.0.0/0 2000::/3");

    /** IANA's special-purpose ranges, the tunnels that embed an IPv4 address, and Azure's host agent. */
    private static final List<Network> NOT_PUBLIC = networks("""
            0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
            192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3
            2001::/23 2001:db8::/32 2002::/16 3fff::/20""");

    /** Mapped and NAT64 addresses, which lead to the IPv4 address in their last four bytes. */
    private static final List<Network> CARRY_IPV4 =
            List.of(new Network(128, 96, BigInteger.valueOf(0xffff)), Network.parse("64:ff9b::/96"));

    private final List<Network> allowed;

    /** @param allowedNetworks each in CIDR notation, or one address */
    public AddressRule(List<String> allowedNetworks) {
        allowed = allowedNetworks.stream().map(Network::parse).toList();
    }

    public boolean allows(InetAddress address) {
        byte[] given = address.getAddress();
        byte[] target = within(CARRY_IPV4, given) ? Arrays.copyOfRange(given, 12, 16) : given;
        return within(allowed, target) || (within(UNICAST, target) && !within(NOT_PUBLIC, target));
    }

    private static boolean within(List<Network> networks, byte[] address) {
        return networks.stream().anyMatch(network -> network.equals(Network.around(address, network.prefixBits())));
    }

    private static List<Network> networks(String all) {
        return Arrays.stream(all.split("\\s+")).map(Network::parse).toList();
    }

    private record Network(int addressBits, int prefixBits, BigInteger prefix) {
        static Network around(byte[] address, int prefixBits) {
            int bits = address.length * Byte.SIZE;
            return new Network(bits, prefixBits, new BigInteger(1, address).shiftRight(bits - prefixBits));
        }

        static Network parse(String text) {
            String advice = PROPERTY + " takes networks such as 10.1.0.0/16 or fd00::/8, not \"" + text + "\".";
            Matcher cidr = CIDR.matcher(text.strip());
            if (!cidr.matches()) {
                throw new IllegalArgumentException(advice);
            }
            try {
                byte[] address = InetAddress.getByName(cidr.group(1) != null ? cidr.group(1) : cidr.group(2))
                        .getAddress();
                int bits = address.length * Byte.SIZE;
                int prefixBits = cidr.group(3) == null ? bits : Integer.parseInt(cidr.group(3));
                if (prefixBits > bits) {
                    throw new IllegalArgumentException(advice);
                }
                return around(address, prefixBits);
            } catch (UnknownHostException e) {
                throw new IllegalArgumentException(advice, e);
            }
        }
    }
}
