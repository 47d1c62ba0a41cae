package dev.pawl.domain;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The values that a text field of the API takes, or each item of a list. The OpenAPI document lists them. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface OneOf {
    /** Enums whose constants are the values, as the API spells them. */
    Class<? extends Enum<?>>[] value() default {};

    String[] words() default {};
}
